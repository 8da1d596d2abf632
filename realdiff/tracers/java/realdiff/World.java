package realdiff;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Hears what the subject does to files, streams and mocks. {@link Hook} lists the events. */
final class World {
    /** What these write is logging, which is no effect. */
    private static final Pattern LOGGERS =
            Pattern.compile("java\\.lang\\.Throwable.*|(java\\.util\\.logging|org\\.slf4j|ch\\.qos\\.logback"
                    + "|org\\.apache\\.(log4j|logging|commons\\.logging)|org\\.tinylog|jdk\\.internal\\.logger)\\..*");
    /** Where Maven and Gradle put a module's resources. */
    private static final Pattern BUILT = Pattern.compile("^(.*/)?(target/(test-)?classes|build/resources/\\w+)/");

    private static final Pattern BUILD_FOLDER = Pattern.compile("(^|.*/)(target|build|\\.[^/]+)/.*");

    private World() {}

    static void hear(String event, Object self, Object[] arguments) {
        Object first = arguments.length > 0 ? arguments[0] : null;
        switch (event) {
            case "print", "printLine" -> {
                if (self != System.out && self != System.err) return;
                effect(effects ->
                        effects.write(Effects.OUTPUT, textOf(arguments) + (event.equals("print") ? "" : "\n")));
            }
            case "write" ->
                effect(effects -> {
                    String path = Reflect.field(self, "path");
                    if (path != null) effects.write(absolute(path), textOf(arguments));
                });
            case "send" -> effect(effects -> effects.write("(network)", textOf(arguments)));
            case "read" -> opened(first, true, false);
            case "create" -> created(first, !(Boolean) arguments[1]);
            case "access" -> opened(first, true, ((Integer) arguments[1] & 2) != 0);
            case "channel" -> openedChannel(first, (Set<?>) arguments[1]);
            case "list" -> listed(self == null ? first : self);
            case "resource" -> openedResource((URL) self);
            case "mock" -> calledMock(first);
            default -> acted(event, self, arguments);
        }
    }

    /** Passes on the effects of each running call that answers for any. */
    private static void effect(Consumer<Effects> note) {
        if (Tracing.openSeeds == 0) return;
        Tracing.guarded(() -> {
            Call nearest = Tracing.nearestCall(Strand.current().top);
            for (Call call = nearest == null || isLogging() ? null : nearest; call != null; call = call.parent) {
                if (call.effects != null) note.accept(call.effects);
            }
        });
    }

    private static boolean isLogging() {
        return StackWalker.getInstance().walk(frames -> frames.limit(32)
                .anyMatch(each -> LOGGERS.matcher(each.getClassName()).matches()));
    }

    /** A byte stands for one character, so that text is the same wherever it was split. */
    private static String textOf(Object[] arguments) {
        Object data = arguments[0];
        if (data instanceof Integer single) return String.valueOf((char) (single & 0xff));
        if (data instanceof ByteBuffer buffer)
            return StandardCharsets.ISO_8859_1.decode(buffer.duplicate()).toString();
        if (!(data instanceof byte[] bytes)) return String.valueOf(data);
        int start = arguments.length > 1 ? (Integer) arguments[1] : 0;
        int count = arguments.length > 1 ? (Integer) arguments[2] : bytes.length;
        return new String(bytes, start, count, StandardCharsets.ISO_8859_1);
    }

    private static String absolute(Object path) {
        if (path instanceof File file) path = Reflect.slot(File.class, "path").read(file);
        boolean isJdks = path != null && Reflect.isJdk(path.getClass());
        return isJdks
                ? new File(path.toString())
                        .toPath()
                        .toAbsolutePath()
                        .normalize()
                        .toString()
                : "";
    }

    private static void acted(String action, Object self, Object[] arguments) {
        effect(effects -> {
            List<Object> parts = new ArrayList<>(List.of(action));
            if (self instanceof File) parts.add(absolute(self));
            for (Object each : arguments) {
                if (each instanceof File || each instanceof Path) parts.add(absolute(each));
                else if (each instanceof String || each instanceof String[]) parts.add(each);
            }
            effects.act(Node.list("tuple", parts.toArray()));
        });
    }

    /** A mock's method that returns nothing is called for its effect. */
    private static void calledMock(Object invocation) {
        effect(effects -> {
            Method method = Reflect.call(invocation, "getMethod");
            if (method.getReturnType() != void.class
                    || LOGGERS.matcher(method.getDeclaringClass().getName()).matches()) return;
            String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
            effects.act(Node.list("tuple", name, Reflect.call(invocation, "getRawArguments")));
        });
    }

    private static void openedChannel(Object path, Set<?> options) {
        boolean appends = options.contains(StandardOpenOption.APPEND);
        if (appends || options.contains(StandardOpenOption.WRITE)) created(path, !appends);
        else opened(path, true, false);
    }

    private static void created(Object path, boolean empties) {
        opened(path, false, true);
        if (empties) effect(effects -> effects.write(absolute(path), ""));
    }

    private static boolean followsReads() {
        return Plan.wantsReach || !Plan.files.isEmpty() || !Plan.testData.isEmpty();
    }

    private static void opened(Object path, boolean isReading, boolean isWriting) {
        // A class loader holds locks, and must not wait for the tracer's.
        boolean isCode = path instanceof String name && (name.endsWith(".class") || name.endsWith(".jar"));
        if (isCode || !(isWriting || followsReads())) return;
        Tracing.guarded(() -> {
            String file = inCheckout(absolute(path));
            if (file == null) return;
            if (isWriting && !BUILD_FOLDER.matcher(file).matches())
                Strand.current().top.owner().gap("wrote", file);
            if (isReading) read(file);
            if (isReading && BUILT.matcher(file).find())
                readResource(BUILT.matcher(file).replaceFirst(""));
        });
    }

    private static void listed(Object folder) {
        if (!followsReads()) return;
        Tracing.guarded(() -> {
            String inside = inCheckout(absolute(folder) + "/");
            if (inside == null) return;
            read(inside.isEmpty() ? "/" : inside);
            if (!BUILT.matcher(inside).find()) return;
            String prefix = BUILT.matcher(inside).replaceFirst("");
            for (String name : Plan.resources.keySet()) {
                if (folderOf(name).equals(prefix)) Plan.resources.get(name).forEach(file -> read(folderOf(file)));
            }
        });
    }

    /** A module may get another's resources in a jar. */
    private static void openedResource(URL address) {
        String path = address.getPath();
        int separator = path == null ? -1 : path.indexOf("!/");
        if (separator < 0 || path.endsWith(".class") || !followsReads()) return;
        Tracing.guarded(() -> readResource(ProductWeaver.decoded(path.substring(separator + 2))));
    }

    private static void readResource(String name) {
        Plan.resources.getOrDefault(name, List.of()).forEach(World::read);
    }

    private static String inCheckout(String path) {
        return path.startsWith(Plan.root + "/") ? path.substring(Plan.root.length() + 1) : null;
    }

    private static String folderOf(String file) {
        return file.substring(0, file.lastIndexOf('/') + 1);
    }

    /** A folder's name ends with a slash. */
    private static void read(String file) {
        Frame top = Strand.current().top, reader = top.site == null ? top.caller() : top;
        top.owner().noteOpened(file);
        List<String> causes = editedAt(Plan.files, file);
        // What the product makes of edited test data is the tests' own doing.
        top.owner().summary.hasTestData |=
                !editedAt(Plan.testData, file).isEmpty() || (!causes.isEmpty() && reader == null);
        if (!causes.isEmpty()) Tracing.reach(reader, top, causes, true);
    }

    private static List<String> editedAt(Set<String> edited, String opened) {
        return edited.stream()
                .filter(file -> file.equals(opened) || folderOf(file).equals(opened))
                .toList();
    }
}
