package realdiff;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A test as a framework announces it, or a template from which tests will be made. Its id is
 * `file::Class.method[row]`.
 */
final class Case {
    private static final Map<String, Integer> OCCURRENCES = new HashMap<>();
    private static final Map<String, Object> LAUNCH = Plan.launch == null ? Map.of() : Plan.launch;
    /** What the build tool's own filters let through. */
    private static final Set<String> LISTED = new HashSet<>(Json.<List<String>>get(LAUNCH, "tests", List.of()));
    /** The ids of the templates whose rows are asked for. */
    private static final Set<String> WANTED_TEMPLATES = templatesOf(Plan.only);

    private static long lastPosition = Json.get(LAUNCH, "position", 0L);

    final String id, file, source;
    /** Names it, and all its rows, whatever their parameters are. */
    final String key;

    final long position = ++lastPosition;
    private final Case template;
    private int rows;
    boolean hasBegun;

    private Case(String id, String file, String source, String key, Case template) {
        this.id = id;
        this.file = file;
        this.source = source;
        this.key = key;
        this.template = template;
    }

    /** A row is known by its number, as its name may hold values that vary. */
    static synchronized Case of(String className, String method, boolean isRow, ClassLoader loader) {
        String file = Plan.testFileOf(className);
        String name = (file.isEmpty() ? className : file + "::" + SourceFile.ownName(className)) + "." + method;
        int occurrence = OCCURRENCES.merge(name, 1, Integer::sum);
        String id = name + Json.get(LAUNCH, "suffix", "") + (isRow || occurrence > 1 ? "[" + occurrence + "]" : "");
        return new Case(
                id, file, sourceOf(className, method.split("\\(", 2)[0], loader), className + "#" + method, null);
    }

    synchronized Case nextRow() {
        return new Case(id + "[" + ++rows + "]", file, source, key, this);
    }

    /** A test may be inherited from a class in another file. */
    private static String sourceOf(String className, String method, ClassLoader loader) {
        try {
            for (Class<?> type = Class.forName(className, false, loader); type != null; type = type.getSuperclass()) {
                if (Declared.NAMES.get(type).contains(method)) {
                    className = type.getName();
                    break;
                }
            }
        } catch (ClassNotFoundException | LinkageError error) {
            // Its framework has no classes for tests, or will say what is missing.
        }
        return Plan.testFileOf(className) + "::" + SourceFile.ownName(className) + "." + method;
    }

    private static final class Declared extends ClassValue<Set<String>> {
        static final Declared NAMES = new Declared();

        @Override
        protected Set<String> computeValue(Class<?> type) {
            Set<String> names = new HashSet<>();
            for (java.lang.reflect.Method method : type.getDeclaredMethods()) names.add(method.getName());
            return names;
        }
    }

    private static Set<String> templatesOf(Set<String> ids) {
        Set<String> found = new HashSet<>();
        for (String id : ids == null ? Set.<String>of() : ids) {
            for (int at = id.indexOf('['); at >= 0; at = id.indexOf('[', at + 1)) found.add(id.substring(0, at));
        }
        return found;
    }

    boolean isWaiting() {
        return !hasBegun && rows == 0;
    }

    boolean isSelected() {
        return (Plan.launch == null || LISTED.contains(key)) && isWanted();
    }

    /** By the plan, whatever the build tool listed. */
    boolean isWanted() {
        return !Plan.skipFiles.contains(file) && !isSkipped() && (isAskedFor() || WANTED_TEMPLATES.contains(id));
    }

    private boolean isAskedFor() {
        return Plan.only == null || Plan.only.contains(id) || (template != null && template.isAskedFor());
    }

    /** The cache knows its outcome, or it ran in a process that then ended. */
    boolean isSkipped() {
        if (Plan.skip.isEmpty()) return false;
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(id.getBytes(StandardCharsets.UTF_8));
            return Plan.skip.contains(HexFormat.of().formatHex(digest, 0, 8));
        } catch (NoSuchAlgorithmException error) {
            throw Reflect.sneak(error);
        }
    }
}
