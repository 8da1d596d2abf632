package realdiff;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import realdiff.ValueReader.Value;

/** The static fields of the product and its tests: the state that outlives a test. */
public final class Globals {
    private static final long STATE_BUDGET = 200_000;

    record Global(String key, String label, Class<?> owner, Reflect.Slot slot) {
        Object value() {
            return slot.read(null);
        }

        Value read(long budget) {
            return ValueReader.read(List.of(label), new Object[] {value()}, budget);
        }

        /** What is still empty has the digest 0. */
        long digest() {
            Object value = value();
            boolean isZero = slot.type().isPrimitive()
                    && Set.of("0", "0.0", "false", "\0").contains(value.toString());
            return value == null || isZero ? 0 : read(STATE_BUDGET).digest();
        }
    }

    private record Home(WeakReference<ClassLoader> loader, String file, Set<String> fields) {}

    /** By the name of each class that has any. */
    private static final Map<String, Home> HOMES = new ConcurrentHashMap<>();

    private static final Map<String, Long> AWAKENINGS_BEFORE = new ConcurrentHashMap<>();
    private static final Map<String, Long> INITIAL = new HashMap<>();
    /** The files of classes whose initialisers ran something edited. */
    private static final Set<String> LATE = new TreeSet<>();

    /** By the name that code reads them by, inherited ones too. */
    private static final ClassValue<Map<String, Global>> VISIBLE = new ClassValue<>() {
        @Override
        protected Map<String, Global> computeValue(Class<?> type) {
            Map<String, Global> found = new HashMap<>();
            for (Class<?> each : type.getInterfaces()) found.putAll(get(each));
            if (type.getSuperclass() != null) found.putAll(get(type.getSuperclass()));
            Home home = HOMES.get(type.getName());
            for (Field field : home == null ? new Field[0] : fieldsOf(type)) {
                if (home.fields.contains(field.getName())) {
                    String name = SourceFile.ownName(type.getName()) + "." + field.getName();
                    found.put(
                            field.getName(),
                            new Global(home.file + "::" + name, "global " + name, type, Reflect.Slot.of(field)));
                }
            }
            return found;
        }
    };

    private Globals() {}

    private static Field[] fieldsOf(Class<?> type) {
        try {
            return type.getDeclaredFields();
        } catch (LinkageError error) {
            Tracing.missed("unread", "the fields of " + type.getName() + " name a missing class", false);
            return new Field[0];
        }
    }

    static void register(ClassLoader loader, String className, String file, Set<String> fields) {
        HOMES.put(className, new Home(new WeakReference<>(loader), file, fields));
    }

    public static void loading(Class<?> type) {
        AWAKENINGS_BEFORE.put(type.getName(), Tracing.awakenings);
    }

    public static void loaded(Class<?> type) {
        Home home = HOMES.get(type.getName());
        if (home == null || !Plan.wantsState || Plan.isRecording) return;
        Tracing.guarded(() -> {
            for (Global each : VISIBLE.get(type).values()) {
                if (each.owner == type) INITIAL.put(each.key, each.digest());
            }
            if (Tracing.awakenings != AWAKENINGS_BEFORE.get(type.getName())) LATE.add(home.file);
        });
    }

    /** Notes what a field holds before any running call can have changed it. */
    public static void touch(Class<?> type, String name) {
        if (Tracing.openSeeds == 0) return;
        Tracing.guarded(() -> {
            Global global = VISIBLE.get(type).get(name);
            if (global == null || Reflect.UNSAFE.shouldBeInitialized(global.owner)) return;
            for (Call call = Tracing.nearestCall(Strand.current().top); call != null; call = call.parent) {
                if (call.effects != null) call.effects.watch(call, global);
            }
        });
    }

    /** Classes load all through a run, so their first state is written with their last. */
    static void describeState() {
        if (!Plan.wantsState && Tracing.awakenings == 0) return;
        Map<String, Long> first = new TreeMap<>(), last = new TreeMap<>();
        HOMES.forEach((name, home) -> {
            Class<?> type = home.loader.get() == null ? null : find(name, home.loader.get());
            if (type == null || Reflect.UNSAFE.shouldBeInitialized(type)) return;
            for (Global each : VISIBLE.get(type).values()) {
                if (each.owner != type) continue;
                last.put(each.key, each.digest());
                first.put(each.key, INITIAL.getOrDefault(each.key, 0L));
            }
        });
        if (Plan.wantsState && !Plan.isRecording) {
            new Trace.Line("state")
                    .with("moment", "initial")
                    .with("digests", first)
                    .write();
            new Trace.Line("late").always("files", LATE).write();
        }
        new Trace.Line("state").with("moment", "final").with("digests", last).write();
    }

    private static Class<?> find(String name, ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError error) {
            return null;
        }
    }
}
