package realdiff;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import realdiff.Globals.Global;
import realdiff.Usage.Purpose;
import realdiff.ValueReader.Value;

/** Collects what one call does besides returning, its callees included. */
final class Effects {
    private static final int MOST_CHARACTERS = 1 << 20, MOST_ACTIONS = 10_000;
    static final String OUTPUT = "(output)";

    /** What a global held when the call first came to code that may change it. */
    private record Snapshot(Global global, long budget, Value held) {}

    /** The pieces of each file are joined: how a member splits its writes is its own affair. */
    private final Map<String, StringBuilder> written = new LinkedHashMap<>();

    private final List<Object> actions = new ArrayList<>();
    private final Map<String, Snapshot> before = new TreeMap<>();

    void write(String destination, String data) {
        StringBuilder content = written.computeIfAbsent(destination, unused -> new StringBuilder());
        content.append(data, 0, Math.min(data.length(), MOST_CHARACTERS - content.length()));
    }

    void act(Node action) {
        if (actions.size() < MOST_ACTIONS) actions.add(action);
    }

    void watch(Call call, Global global) {
        if (!before.containsKey(global.label())) {
            long budget = call.allowance(Purpose.GLOBALS).next;
            Value held = call.read(Purpose.GLOBALS, List.of(global.label()), new Object[] {global.value()});
            before.put(global.label(), new Snapshot(global, budget, held));
        }
    }

    /** A helper writes shared state too when that is its receiver or an argument. */
    void watchArguments(Call helper, Effects ofSeed, Object[] arguments) {
        for (Snapshot each : ofSeed.before.values()) {
            for (Object argument : arguments) {
                if (argument != null && argument == each.global.value()) watch(helper, each.global);
            }
        }
    }

    /** Null if there were none. Adds to `replaced` what each changed global held before. */
    Value collect(Call call, List<Object> replaced) {
        if (written.isEmpty() && actions.isEmpty() && before.isEmpty()) return null;
        Map<String, Object> found = new TreeMap<>();
        StringBuilder output = written.remove(OUTPUT);
        if (output != null) found.put("output", output.toString());
        List<Object> files = new ArrayList<>();
        written.forEach((path, content) -> files.add(Node.list("tuple", path, content.toString())));
        if (!files.isEmpty()) found.put("files", files);
        if (!actions.isEmpty()) found.put("io", actions);
        for (Snapshot each : before.values()) {
            if (each.global.read(each.budget).digest() != each.held.digest()) {
                found.put(each.global.label(), each.global.value());
                replaced.add(each.held.json());
            }
        }
        if (found.isEmpty()) return null;
        Value done = call.read(
                Purpose.EFFECTS, List.copyOf(found.keySet()), found.values().toArray());
        return new Value(
                done.json(),
                Spelling.mix(done.digest(), Spelling.digest(found.keySet().toString())),
                done.cost(),
                done.partial());
    }
}
