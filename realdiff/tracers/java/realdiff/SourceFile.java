package realdiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;

/** One file of the product, which knows the member that a compiled method came from. */
final class SourceFile {
    /** By path. */
    private static final Map<String, SourceFile> DECODED = new ConcurrentHashMap<>();
    /** By the name of each class that was loaded from one. */
    static final Map<String, SourceFile> OF_CLASS = new ConcurrentHashMap<>();

    final String path;
    final boolean isEdited;
    final List<Member> members = new ArrayList<>();

    private SourceFile(String path, Map<String, Object> given) {
        this.path = path;
        isEdited = Json.get(given, "edited", false);
        for (Map<String, Object> each : Json.<List<Map<String, Object>>>get(given, "members", List.of())) {
            members.add(new Member(path, each));
        }
    }

    /** `key` is the package and the file's name, and `place` is where the class was loaded from. */
    static SourceFile find(String key, String place) {
        String encoded = Plan.sources.get(key);
        if (encoded == null) return null;
        Map<String, Map<String, Object>> candidates = Json.parse(encoded);
        String path = Plan.nearest(new ArrayList<>(candidates.keySet()), place);
        DECODED.putIfAbsent(path, new SourceFile(path, candidates.get(path)));
        return DECODED.get(path);
    }

    static SourceFile of(Class<?> type) {
        return OF_CLASS.get(type.getName());
    }

    static boolean isEdited(Class<?> type) {
        return of(type) != null && of(type).isEdited;
    }

    static List<String> oneSidedFields(Class<?> type) {
        if (of(type) == null) return List.of();
        return Json.get(Plan.oneSidedFields, of(type).path + "::" + ownName(type.getName()), List.of());
    }

    /** As the source has it: `Outer.Inner`. */
    static String ownName(String className) {
        return className
                .substring(Math.max(className.lastIndexOf('.'), className.lastIndexOf('/')) + 1)
                .replace('$', '.');
    }

    /** The member that the method is. Null for what the compiler, or an annotation processor, wrote. */
    Member declared(ClassOutline type, ClassOutline.Method method) {
        String owner = type.isLocal ? "" : ownName(type.name);
        Type[] parameters = Type.getArgumentTypes(method.descriptor);
        Member best = null;
        int highest = -1;
        for (Member member : members) {
            // The compiler puts parameters of its own before those of a constructor.
            int added = parameters.length - member.types.size();
            boolean fits = member.method.equals(method.name)
                    && member.owner.equals(owner)
                    && added == (method.name.equals("<init>") ? type.addedParameters : 0)
                    && (!type.isLocal || method.line == 0 || holds(member, method));
            if (!fits) continue;
            int score = holds(member, method) ? 1 : 0;
            for (int at = added; at < parameters.length; at++) {
                String compiled = parameters[at].getClassName().replace('$', '.'),
                        written = member.types.get(at - added);
                if (compiled.equals(written) || compiled.endsWith("." + written)) score += 2;
            }
            if (score > highest) best = member;
            highest = Math.max(highest, score);
        }
        return best;
    }

    /** The member in whose text a lambda or a local class lies. */
    Member around(ClassOutline type, ClassOutline.Method method) {
        String[] words = method.name.split("\\$");
        boolean isLambda = words.length > 1 && words[0].equals("lambda");
        String maker = isLambda && !type.isLocal ? words[1].replaceFirst("^new$", "<init>") : type.enclosingMethod;
        Member best = null;
        int highest = 0;
        for (Member member : members) {
            boolean isNamed = member.method.equals(maker);
            boolean isInside = method.line == 0 ? isNamed : holds(member, method);
            int score = !isInside ? 0 : member.method.isEmpty() ? 2 : isNamed ? 3 : 1;
            if (score > highest) best = member;
            highest = Math.max(highest, score);
        }
        return best;
    }

    private static boolean holds(Member member, ClassOutline.Method method) {
        return member.line <= method.line && method.line <= member.end;
    }
}
