package realdiff;

import java.util.List;
import java.util.Map;

/** A site of the plan, with what finds its method in a class file. */
final class Member {
    /** A class's initialiser stands between calls, and is never reported. */
    static final Member INITIALISER = new Member("", Map.of("excluded", true, "inEditedFile", true));

    final String name, file, role;
    /** The class's name without its package, or empty if it has none; the method's name, or empty for a lambda. */
    final String owner, method;
    /** The simple names of its parameters' types. */
    final List<String> types;

    final List<String> causes;
    final long number, line, end;
    final boolean hasRole, isInEditedFile, isExcluded, isWatched, isDiffering, isStateful;
    private boolean isDeclared;

    Member(String file, Map<String, Object> given) {
        this.file = file;
        name = Json.get(given, "name", "");
        role = Json.get(given, "role", "");
        owner = Json.get(given, "owner", "");
        method = Json.get(given, "method", "");
        types = Json.get(given, "types", List.of());
        causes = Json.get(given, "causes", List.of());
        number = Json.get(given, "number", -1L);
        line = Json.get(given, "line", 0L);
        end = Json.get(given, "end", 0L);
        hasRole = !role.isEmpty();
        isInEditedFile = Json.get(given, "inEditedFile", false);
        isExcluded = Json.get(given, "excluded", false);
        isWatched = Json.get(given, "watched", false);
        isDiffering = Json.get(given, "differing", false);
        isStateful = Json.get(given, "stateful", false);
    }

    void declare() {
        if (!isDeclared)
            new Trace.Line("member")
                    .with("name", name)
                    .with("file", file)
                    .with("line", line)
                    .write();
        isDeclared = true;
    }
}
