package realdiff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Spells values nearest first, within a budget. One unit of it is about one field. */
final class ValueReader {
    static final int UNREADABLE = 1, TRUNCATED = 2;
    private static final int CHARACTERS_PER_UNIT = 256, SPARE_UNITS = 24;
    /** What is read of a composite key, or of the value under it, to find its place among the others. */
    private static final int ORDERING_BUDGET = 64, DEEPEST_ORDER = 2;

    /** The digest leaves out the names of the roots. Only a run that records has the JSON. */
    record Value(StringBuilder json, long digest, long cost, int partial) {}

    private final Table out = new Table();
    private final List<Node> queue = new ArrayList<>();
    private final Map<Object, Integer> seen = new IdentityHashMap<>();
    /** The readers that wait for this one to put their keys in order. */
    private final int nesting;

    private long left;
    private int partial;

    private ValueReader(long budget, int nesting) {
        this.left = budget;
        this.nesting = nesting;
    }

    /** Spells the roots as the fields of one record. */
    static Value read(List<String> names, Object[] roots, long budget) {
        return new ValueReader(budget, 0).spell(names, roots);
    }

    private Value spell(List<String> names, Object[] roots) {
        long budget = left;
        out.openNode("record", "");
        if (Plan.isRecording) out.names(names.toArray());
        out.forget();
        array(roots);
        out.close();
        for (int position = 0; position < queue.size(); position++) write(queue.get(position));
        return new Value(out.finish(), out.digest(), budget - left, partial);
    }

    private void write(Node node) {
        out.openNode(node.kind(), node.type());
        if (node.keys() == null) out.word("null");
        else if (node.kind().equals("record")) out.names(node.keys());
        else array(node.keys());
        array(node.items());
        if (node.size() > node.items().length) {
            partial |= TRUNCATED;
            out.whole(node.size());
        }
        if (node.kind().equals("opaque")) partial |= UNREADABLE;
        out.close();
    }

    private void array(Object[] items) {
        out.openArray(items.length);
        for (Object each : items) item(each);
        out.close();
    }

    private void item(Object value) {
        if (value instanceof String text) {
            string(text);
        } else if (value == null || value instanceof Boolean) {
            out.word(String.valueOf(value));
        } else if (isWhole(value)) {
            out.whole(((Number) value).longValue());
        } else if (value instanceof Double || value instanceof Float) {
            out.fraction((Number) value);
        } else if (value instanceof Character) {
            string(value.toString());
        } else if (value == Node.UNREAD) {
            cut();
        } else {
            refer(value);
        }
    }

    private static boolean isWhole(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte;
    }

    private void string(String text) {
        if (affordsText(text.length())) {
            left -= text.length() / CHARACTERS_PER_UNIT;
            out.text(Spelling.normalised(text));
        } else {
            cut();
        }
    }

    boolean affordsText(int length) {
        return length / CHARACTERS_PER_UNIT <= Math.max(left, 0) + SPARE_UNITS;
    }

    /** Pays for the items of a collection, and says how many can be afforded. */
    int take(int size, int perUnit) {
        int taken = size <= (left + 4) * perUnit ? size : (int) (2 * (left / 4 + 1));
        left -= taken / perUnit;
        return taken;
    }

    private void cut() {
        partial |= TRUNCATED;
        out.word("[]");
    }

    private void refer(Object value) {
        Integer number = seen.get(value);
        if (number == null) {
            if (left <= 0) {
                cut();
                return;
            }
            Node node = nodeOf(value);
            left -= node.kind().equals("record") ? 1 + node.size() : 1;
            queue.add(node);
            number = queue.size();
            // Whether equal dates or empty lists are one object is no behavior.
            if (!node.kind().equals("text") && node.size() > 0) seen.put(value, number);
        }
        out.reference(number);
    }

    Node nodeOf(Object value) {
        try {
            return value instanceof Node node
                    ? node
                    : Shapes.of(value.getClass()).read(value, this);
        } catch (RuntimeException | LinkageError error) {
            // Another thread is changing it, or the type of a field is not on the class path.
            return Node.opaque(Shapes.nameOf(value.getClass()));
        }
    }

    boolean canSort() {
        return nesting < DEEPEST_ORDER;
    }

    /** Orders keys, and the values beside them if there are any, by content alone. */
    void sort(Object[] keys, Object[] values) {
        record Entry(Object key, Object value, String text, long rank, long valueRank) {}
        if (keys.length < 2) return;
        Entry[] entries = new Entry[keys.length];
        for (int at = 0; at < keys.length; at++) {
            Object key = keys[at], value = values == null ? null : values[at];
            if (key instanceof String text) entries[at] = new Entry(key, value, Spelling.normalised(text), 0, 0);
            else if (isWhole(key)) entries[at] = new Entry(key, value, "", ((Number) key).longValue(), 0);
            else entries[at] = new Entry(key, value, "", rank(key), rank(value));
        }
        Comparator<Entry> byText = Comparator.comparing(Entry::text);
        Arrays.sort(entries, byText.thenComparingLong(Entry::rank).thenComparingLong(Entry::valueRank));
        for (int at = 0; at < keys.length; at++) {
            keys[at] = entries[at].key;
            if (values != null) values[at] = entries[at].value;
        }
    }

    private long rank(Object value) {
        if (value == null) return 0;
        return new ValueReader(ORDERING_BUDGET, nesting + 1).spell(List.of(), new Object[] {value}).digest;
    }
}
