package realdiff;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Works out, once for each class, how its objects are read. None of the subject's methods is ever called. */
final class Shapes {
    interface Shape {
        Node read(Object value, ValueReader reader);
    }

    private static final Node LAMBDA = Node.text("function", "<lambda>");
    private static final Pattern GENERATED =
            Pattern.compile("(\\$MockitoMock|\\$\\$|\\$ByteBuddy|\\$HibernateProxy).*");
    /** The JDK fills these in when it first needs them. */
    private static final Pattern SCRATCH = Pattern.compile(
            ".*\\.(hash(Code)?|\\w*[cC]ache\\w*|\\w*[mM]odCount|lock)|Buffer\\.address|AbstractMap\\.(keySet|values)");

    private static final ClassValue<Shape> KNOWN = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return learn(type);
        }
    };

    private Shapes() {}

    static Shape of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** `package:Outer.Inner`, without the numbers that an edit elsewhere would shift. */
    static String nameOf(Class<?> type) {
        if (Proxy.isProxyClass(type)) return "Proxy";
        if (type.isHidden()) return "lambda";
        String name = GENERATED.matcher(type.getName()).replaceFirst("");
        int dot = name.lastIndexOf('.');
        String own = name.substring(dot + 1).replaceAll("\\$\\d+(?=\\$|$)", ".<anonymous>");
        return name.substring(0, Math.max(dot, 0)) + ":" + own.replaceAll("\\$\\d*", ".");
    }

    private static Shape learn(Class<?> type) {
        if (type.isArray()) return Containers.ofArray(type);
        if (isCode(type)) return (value, reader) -> LAMBDA;
        if (Enum.class.isAssignableFrom(type)) return ofEnum(type);
        String name = nameOf(type);
        Shape known = KnownTypes.shapeOf(type, name);
        if (known != null) return known;
        Map<String, Function<Object, Object>> fields = new LinkedHashMap<>();
        Class<?> ancestor = type;
        while (!Reflect.isJdk(ancestor)) ancestor = ancestor.getSuperclass();
        Shape content = Containers.shapeOf(type, ancestor);
        if (content != null && ancestor == type) return content;
        if (Throwable.class.isAssignableFrom(type)) {
            fields.put("message", value -> Reflect.slot(Throwable.class, "detailMessage")
                    .read(value));
            fields.put("cause", Shapes::causeOf);
        }
        boolean hasOwnOnly = content != null || KnownTypes.isHandle(ancestor);
        addFields(fields, type, hasOwnOnly ? ancestor : Object.class);
        return recordOf(name, fields, content);
    }

    /** What an edited file's lambda captures is its own affair. The JDK's hold nothing but other code. */
    private static boolean isCode(Class<?> type) {
        if (type.isHidden()) return Reflect.isJdk(type) || SourceFile.isEdited(type.getNestHost());
        if (!SourceFile.isEdited(type) || type.getSuperclass() != Object.class || !type.isAnonymousClass())
            return false;
        return List.of(type.getDeclaredFields()).stream().allMatch(Field::isSynthetic);
    }

    private static Object causeOf(Object thrown) {
        Object cause = Reflect.slot(Throwable.class, "cause").read(thrown);
        return cause == thrown ? null : cause;
    }

    private static Shape ofEnum(Class<?> type) {
        String name = nameOf(type.isEnum() ? type : type.getSuperclass());
        Map<String, Function<Object, Object>> fields = new LinkedHashMap<>();
        fields.put("*", value -> ((Enum<?>) value).name());
        if (!Reflect.isJdk(type)) addFields(fields, type, Enum.class);
        if (fields.size() > 1) return recordOf(name, fields, null);
        return (value, reader) -> Node.text(name, ((Enum<?>) value).name());
    }

    private static void addFields(Map<String, Function<Object, Object>> fields, Class<?> type, Class<?> end) {
        if (type == end || type == Throwable.class) return;
        addFields(fields, type.getSuperclass(), end);
        List<String> oneSided = SourceFile.oneSidedFields(type);
        for (Field field : type.getDeclaredFields()) {
            String name = field.getName();
            boolean isLeftOut = Modifier.isStatic(field.getModifiers())
                    || oneSided.contains(name)
                    || name.startsWith("$")
                    || name.startsWith("CGLIB$")
                    || name.equals("mockitoInterceptor")
                    || (name.startsWith("val$") && SourceFile.isEdited(type))
                    || (Reflect.isJdk(type)
                            && SCRATCH.matcher(type.getSimpleName() + "." + name)
                                    .matches());
            while (fields.containsKey(name)) name += "'";
            if (!isLeftOut) fields.put(name, Reflect.Slot.of(field)::read);
        }
    }

    private static Shape recordOf(String name, Map<String, Function<Object, Object>> fields, Shape content) {
        List<Function<Object, Object>> getters = List.copyOf(fields.values());
        List<String> keys = new ArrayList<>(fields.keySet());
        if (content != null) keys.add("*");
        Object[] names = keys.toArray();
        return (value, reader) -> {
            Object[] items = new Object[names.length];
            for (int at = 0; at < getters.size(); at++)
                items[at] = getters.get(at).apply(value);
            if (content != null) items[items.length - 1] = content.read(value, reader);
            return Node.record(name, names, items);
        };
    }
}
