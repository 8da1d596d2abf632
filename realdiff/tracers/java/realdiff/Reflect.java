package realdiff;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;

/** Reads any field without running code, and calls the test frameworks, which the agent is not compiled against. */
final class Reflect {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final ClassValue<Map<String, Object>> KNOWN = new ClassValue<>() {
        @Override
        protected Map<String, Object> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Reflect() {}

    /** Where a field lies. `base` is null unless it is static. */
    record Slot(Object base, long offset, Class<?> type) {
        static Slot of(Field field) {
            return Modifier.isStatic(field.getModifiers())
                    ? new Slot(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), field.getType())
                    : new Slot(null, UNSAFE.objectFieldOffset(field), field.getType());
        }

        Object read(Object owner) {
            Object holder = base == null ? owner : base;
            if (!type.isPrimitive()) return UNSAFE.getReference(holder, offset);
            if (type == int.class) return UNSAFE.getInt(holder, offset);
            if (type == boolean.class) return UNSAFE.getBoolean(holder, offset);
            if (type == long.class) return UNSAFE.getLong(holder, offset);
            if (type == char.class) return UNSAFE.getChar(holder, offset);
            if (type == double.class) return UNSAFE.getDouble(holder, offset);
            if (type == float.class) return UNSAFE.getFloat(holder, offset);
            if (type == short.class) return UNSAFE.getShort(holder, offset);
            return UNSAFE.getByte(holder, offset);
        }

        /** For a reference, a long or a boolean. */
        void write(Object owner, Object value) {
            Object holder = base == null ? owner : base;
            if (type == long.class) UNSAFE.putLong(holder, offset, (Long) value);
            else if (type == boolean.class) UNSAFE.putBoolean(holder, offset, (Boolean) value);
            else UNSAFE.putReference(holder, offset, value);
        }
    }

    /** Null where this version of the type has no such field. */
    static Slot slot(Class<?> type, String name) {
        Map<String, Object> known = KNOWN.get(type);
        for (Class<?> each = type; each != null && !known.containsKey(name); each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
                if (field.getName().equals(name)) known.put(name, Slot.of(field));
            }
        }
        return (Slot) known.get(name);
    }

    @SuppressWarnings("unchecked")
    static <T> T field(Object owner, String name) {
        return (T) slot(owner.getClass(), name).read(owner);
    }

    static Object staticField(Class<?> type, String name) {
        UNSAFE.ensureClassInitialized(type);
        return slot(type, name).read(null);
    }

    static Class<?> type(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException error) {
            throw sneak(error);
        }
    }

    /** Calls the public method that takes these arguments; a static one if the target is a class. */
    @SuppressWarnings("unchecked")
    static <T> T call(Object target, String name, Object... arguments) {
        Class<?> type = target instanceof Class<?> given ? given : target.getClass();
        Method method = (Method) KNOWN.get(type).get(name + "()");
        if (method == null || !takes(method, arguments)) {
            method = find(type, name, arguments);
            KNOWN.get(type).put(name + "()", method);
        }
        return (T) invoke(method, target, arguments);
    }

    static Object invoke(Method method, Object target, Object... arguments) {
        Agent.open(
                method.getDeclaringClass().getModule(),
                method.getDeclaringClass().getPackageName());
        method.setAccessible(true);
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException error) {
            throw sneak(error.getCause());
        } catch (IllegalAccessException error) {
            throw sneak(error);
        }
    }

    private static Method find(Class<?> type, String name, Object[] arguments) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name) && takes(method, arguments)) return method;
        }
        throw new NoSuchMethodError(type.getName() + "." + name);
    }

    private static boolean takes(Method method, Object[] arguments) {
        Class<?>[] types = method.getParameterTypes();
        boolean fits = types.length == arguments.length;
        for (int position = 0; fits && position < types.length; position++) {
            fits = types[position].isPrimitive() || types[position].isInstance(arguments[position]);
        }
        return fits;
    }

    /** Calls a method as a class of the JDK has it, whatever a subclass made of it. */
    static Object callInherited(Object target, Class<?> ancestor, String name, Class<?> result) {
        try {
            MethodHandle method = (MethodHandle) KNOWN.get(ancestor).get("super." + name);
            if (method == null) {
                method = trusted().findSpecial(ancestor, name, MethodType.methodType(result), ancestor);
                KNOWN.get(ancestor).put("super." + name, method);
            }
            return method.invoke(target);
        } catch (Throwable error) {
            throw sneak(error);
        }
    }

    /** For a class whose methods cannot be listed, because some name a library that is optional. */
    @SuppressWarnings("unchecked")
    static <T> T callTyped(Object target, String name, String descriptor, Object... arguments) {
        try {
            MethodType type = MethodType.fromMethodDescriptorString(
                    descriptor, target.getClass().getClassLoader());
            return (T) trusted()
                    .findVirtual(target.getClass(), name, type)
                    .bindTo(target)
                    .invokeWithArguments(arguments);
        } catch (Throwable error) {
            throw sneak(error);
        }
    }

    private static MethodHandles.Lookup trusted() {
        return (MethodHandles.Lookup) staticField(MethodHandles.Lookup.class, "IMPL_LOOKUP");
    }

    static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    /** Throws what it is given, checked or not. */
    static RuntimeException sneak(Throwable error) {
        UNSAFE.throwException(error);
        return null;
    }
}
