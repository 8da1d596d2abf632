package realdiff;

import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.security.Key;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.regex.Pattern;
import realdiff.Shapes.Shape;

/**
 * The types whose fields are full of caches, buffers and handles. Only the JDK's own classes are asked to spell
 * themselves.
 */
final class KnownTypes {
    private static final Pattern SPELLED = names(
            """
            java.(math.\\w+|time.(chrono.)?[\\w$]+|time.format.DateTimeFormatter|net.UR[IL]|io.File)
            java.util.(UUID|Locale|Currency|BitSet|StringJoiner|concurrent.atomic.\\w+(Adder|Accumulator))
            java.(nio.file.attribute.FileTime|lang.reflect.(Method|Field|Constructor))
            """);
    private static final Pattern HANDLES = names(
            """
            java.lang.(Thread~|Module~|Package|Process~|StackTraceElement|ref.~|invoke.~)
            java.util.(logging.~|Timer~|WeakHashMap~|~Random|Scanner|zip.~flater)
            java.util.concurrent.(locks.~|CountDownLatch|CyclicBarrier|Semaphore|Phaser|ForkJoinTask)
            java.(io.(File(Descriptor|InputStream|OutputStream)|RandomAccessFile)|net.~Socket~|security.SecureRandom)
            sun.nio.(ch|fs).~|jdk.internal.(loader|logger|net).~
            """);
    private static final Pattern TOOLS = names(
            """
            org.(mockito|junit|testng|springframework.(context|beans.factory)).~|net.bytebuddy.~
            org.(slf4j|apache.(log4j|logging|commons.logging)).~|ch.qos.logback.~
            """);
    /** A stream is code that has not run yet. */
    private static final Pattern UNREADABLE = names("java.(util.stream|nio.Direct)~|(com.sun|jdk|sun(?!.nio.cs)).~");

    private static final Object[] RESULT = {"result"};

    private KnownTypes() {}

    /** Each line is a pattern, in which a dot is itself and `~` is any text. */
    static Pattern names(String lines) {
        return Pattern.compile(
                lines.strip().replace(".", "\\.").replace("~", ".*").replace('\n', '|'));
    }

    /** What stands for a resource has no content to compare. */
    static boolean isHandle(Class<?> type) {
        return Executor.class.isAssignableFrom(type)
                || ClassLoader.class.isAssignableFrom(type)
                || Thread.class.isAssignableFrom(type)
                || HANDLES.matcher(type.getName()).matches();
    }

    static Shape shapeOf(Class<?> type, String name) {
        if (Throwable.class.isAssignableFrom(type)) return null;
        if (ThreadLocal.class.isAssignableFrom(type)) return KnownTypes::readThreadLocal;
        if (!Reflect.isJdk(type)) {
            boolean isTool = TOOLS.matcher(type.getName()).matches() && SourceFile.of(type) == null;
            return isTool ? text(name, value -> "") : null;
        }
        if (SPELLED.matcher(type.getName()).matches()) return text(name, Object::toString);
        if (Path.class.isAssignableFrom(type)) return text("java.nio.file:Path", Object::toString);
        if (Charset.class.isAssignableFrom(type)) return text("java.nio.charset:Charset", Object::toString);
        if (TimeZone.class.isAssignableFrom(type)) return text("java.util:TimeZone", zone -> ((TimeZone) zone).getID());
        if (Date.class.isAssignableFrom(type)) return text(name, date -> Instant.ofEpochMilli(((Date) date).getTime()));
        if (type == Class.class)
            return text("class", value -> Shapes.nameOf((Class<?>) value).replace(':', '.'));
        if (type == Pattern.class) return text(name, value -> value + " /" + ((Pattern) value).flags());
        if (Set.of("java.text:SimpleDateFormat", "java.text:DecimalFormat").contains(name)) {
            return text(name, value -> Reflect.call(value, "toPattern"));
        }
        if (Key.class.isAssignableFrom(type)) {
            // Under this name it is redacted.
            return (value, reader) ->
                    Node.record(name, new Object[] {"secret"}, new Object[] {((Key) value).getEncoded()});
        }
        if (Map.Entry.class.isAssignableFrom(type)
                && Reflect.slot(type, "key") != null
                && Reflect.slot(type, "value") != null) {
            return (entry, reader) ->
                    Node.list("tuple", Reflect.<Object>field(entry, "key"), Reflect.<Object>field(entry, "value"));
        }
        if (isFuture(type))
            return (value, reader) ->
                    Node.record("java.util.concurrent:Future", RESULT, new Object[] {resultOf(value)});
        if (isHandle(type)) return text(name, value -> "");
        if (UNREADABLE.matcher(type.getName()).matches()) return (value, reader) -> Node.opaque(name);
        return ofBuffer(type, name);
    }

    private static Shape text(String name, Function<Object, Object> spelling) {
        return (value, reader) -> Node.text(name, spelling.apply(value).toString());
    }

    /** These are read without their locks, and without their spare capacity. */
    private static Shape ofBuffer(Class<?> type, String name) {
        if (type == StringBuilder.class || type == StringBuffer.class) {
            return (value, reader) -> {
                int count = Reflect.field(value, "count");
                if (!reader.affordsText(count)) return Node.text(name, Node.UNREAD);
                if (value instanceof StringBuilder) return Node.text(name, value.toString());
                String wide =
                        java.nio.ByteOrder.nativeOrder() == java.nio.ByteOrder.BIG_ENDIAN ? "UTF-16BE" : "UTF-16LE";
                byte coder = Reflect.field(value, "coder");
                Charset charset = Charset.forName(coder == 0 ? "ISO-8859-1" : wide);
                return Node.text(name, new String(Reflect.field(value, "value"), 0, count << coder, charset));
            };
        }
        if (type == ByteArrayOutputStream.class || type == CharArrayWriter.class) {
            return (value, reader) ->
                    Containers.textOf(Reflect.field(value, "buf"), Reflect.field(value, "count"), reader);
        }
        if (type != PrintStream.class) return null;
        return (value, reader) -> value == System.out || value == System.err
                ? Node.text(name, "")
                : Node.record(name, new Object[] {"out"}, new Object[] {Reflect.field(value, "out")});
    }

    /** Asking for a value that this thread does not have yet would run the subject's supplier. */
    private static Node readThreadLocal(Object local, ValueReader reader) {
        boolean isSet = (Boolean) Reflect.callInherited(local, ThreadLocal.class, "isPresent", boolean.class);
        Object value = isSet ? Reflect.callInherited(local, ThreadLocal.class, "get", Object.class) : null;
        return Node.record("java.lang:ThreadLocal", new Object[] {"value"}, new Object[] {value});
    }

    static boolean isFuture(Class<?> type) {
        return Reflect.isJdk(type) && (CompletableFuture.class.isAssignableFrom(type) || type == FutureTask.class);
    }

    static boolean isSettled(Object future) {
        return future instanceof CompletableFuture
                ? Reflect.field(future, "result") != null
                : ((Future<?>) future).isDone();
    }

    private static Object resultOf(Object future) {
        if (!isSettled(future)) return Node.text("pending", "");
        if (future instanceof FutureTask) return Reflect.field(future, "outcome");
        Object result = Reflect.field(future, "result");
        return result.getClass().getNestHost() == CompletableFuture.class && !(result instanceof Future)
                ? Reflect.field(result, "ex")
                : result;
    }
}
