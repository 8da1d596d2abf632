package realdiff;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.Vector;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import realdiff.Shapes.Shape;

/** Reads arrays and the JDK's collections by content, so that one implementation may replace another. */
final class Containers {
    private static final int ATOMS_PER_UNIT = 16;
    /** Iterating these calls nothing of the subject's, and takes no lock that it can hold. */
    private static final Pattern ITERABLE = KnownTypes.names(
            """
            ((Array|Linked)List|Arrays|ArrayDeque|(Linked|Identity)?Hash(Map|Set)|PriorityQueue)([$]~)?
            (EnumMap|(Regular|Jumbo)EnumSet|ImmutableCollections)([$]~)?|Collections[$](Empty|Singleton|Copies)~
            concurrent.(Concurrent(HashMap|Linked)|CopyOnWriteArray|~Blocking)~
            Tree(Map|Set)|TreeMap[$](KeySet|Values|EntrySet)|concurrent.ConcurrentSkipList(Map|Set)
            """);

    private static final Pattern UNORDERED =
            Pattern.compile("((Identity|concurrent\\.Concurrent)?Hash|.*Priority|ImmutableCollections\\$(Set|Map)).*");
    private static final Pattern WRAPPER =
            Pattern.compile("Collections\\$((Unmodifiable|Synchronized|Checked).*|SetFromMap)");

    private Containers() {}

    static Shape ofArray(Class<?> type) {
        if (type == byte[].class || type == char[].class) {
            return (value, reader) -> textOf(value, Array.getLength(value), reader);
        }
        int perUnit = type.getComponentType().isPrimitive() ? ATOMS_PER_UNIT : 1;
        return (value, reader) -> ends(Array.getLength(value), perUnit, at -> Array.get(value, at), reader);
    }

    static Node textOf(Object array, int count, ValueReader reader) {
        String type = array instanceof byte[] ? "bytes" : "char[]";
        if (!reader.affordsText(count)) return Node.text(type, Node.UNREAD);
        return array instanceof byte[] bytes
                ? Node.text(type, new String(bytes, 0, count, StandardCharsets.ISO_8859_1))
                : Node.text(type, new String((char[]) array, 0, count));
    }

    /** Of a list that is too long it takes both ends, as one that grows changes at its tail. */
    private static Node ends(int size, int perUnit, IntFunction<Object> itemAt, ValueReader reader) {
        int taken = reader.take(size, perUnit);
        Object[] items = new Object[taken], indices = taken < size ? new Object[taken] : null;
        for (int position = 0; position < taken; position++) {
            int index = position < taken / 2 ? position : position + size - taken;
            items[position] = itemAt.apply(index);
            if (indices != null) indices[position] = index;
        }
        return new Node("list", "list", indices, items, size);
    }

    /** `ancestor` is the nearest class of the JDK. Null if that is no collection that can be read. */
    static Shape shapeOf(Class<?> type, Class<?> ancestor) {
        boolean isMap = Map.class.isAssignableFrom(ancestor);
        if (!isMap && !Collection.class.isAssignableFrom(ancestor)) return null;
        String name = ancestor.getName().replaceFirst("^java\\.util\\.", "");
        if (WRAPPER.matcher(name).matches()) return wrapped(isMap ? "m" : name.endsWith("SetFromMap") ? "s" : "c");
        if (Properties.class.isAssignableFrom(ancestor)) {
            return (value, reader) ->
                    reader.nodeOf(Reflect.slot(Properties.class, "map").read(value));
        }
        if (Hashtable.class.isAssignableFrom(ancestor)) return Containers::readHashtable;
        if (ancestor == ArrayList.class) return backedList(ArrayList.class, "size");
        if (Vector.class.isAssignableFrom(ancestor)) return backedList(Vector.class, "elementCount");
        if (!ITERABLE.matcher(name).matches()) return null;
        boolean isOrdered = !UNORDERED.matcher(name).matches();
        Class<?> inherited = ancestor == type ? null : ancestor;
        if (isMap) return (value, reader) -> readMap(value, inherited, isOrdered, reader);
        boolean mayBeRange = name.equals("TreeSet") || name.equals("TreeMap$KeySet");
        return (value, reader) -> {
            // A range is found by the subject's comparator.
            boolean isRange = mayBeRange && !(Reflect.slot(ancestor, "m").read(value) instanceof TreeMap);
            return isRange ? Node.opaque("set") : readCollection(value, inherited, isOrdered, reader);
        };
    }

    private static Shape wrapped(String field) {
        return (value, reader) -> reader.nodeOf(Reflect.field(value, field));
    }

    private static Shape backedList(Class<?> type, String sizeField) {
        Reflect.Slot elements = Reflect.slot(type, "elementData"), size = Reflect.slot(type, sizeField);
        return (value, reader) -> {
            Object[] items = (Object[]) elements.read(value);
            return ends((Integer) size.read(value), 1, at -> items[at], reader);
        };
    }

    private static int sizeOf(Object value, Class<?> inherited) {
        if (inherited != null) return (Integer) Reflect.callInherited(value, inherited, "size", int.class);
        return value instanceof Map<?, ?> map ? map.size() : ((Collection<?>) value).size();
    }

    private static Node readCollection(Object value, Class<?> inherited, boolean isOrdered, ValueReader reader) {
        int size = sizeOf(value, inherited);
        if (inherited == null && value instanceof List<?> list && value instanceof java.util.RandomAccess) {
            return ends(size, 1, list::get, reader);
        }
        String kind = isOrdered ? "list" : "set", type = value instanceof Set || !isOrdered ? "set" : "list";
        if (!affordsAll(size, isOrdered, reader)) return new Node(kind, type, null, Node.NOTHING, size);
        List<Object> found = new ArrayList<>(size);
        Iterator<?> next = inherited == null
                ? ((Collection<?>) value).iterator()
                : (Iterator<?>) Reflect.callInherited(value, inherited, "iterator", Iterator.class);
        while (next.hasNext()) {
            Object item = next.next();
            // Some iterators hand out one entry again and again.
            boolean isEntry = item instanceof Map.Entry
                    && Reflect.isJdk(item.getClass())
                    && value.getClass().isMemberClass();
            found.add(isEntry ? pairOf((Map.Entry<?, ?>) item) : item);
        }
        Object[] items = found.toArray();
        if (!isOrdered) reader.sort(items, null);
        return new Node(kind, type, null, items, items.length);
    }

    private static Node pairOf(Map.Entry<?, ?> entry) {
        return Node.list("tuple", entry.getKey(), entry.getValue());
    }

    /** Of one that is too large only the size is given: it has no ends to take. */
    private static boolean affordsAll(int size, boolean isOrdered, ValueReader reader) {
        return (isOrdered || size < 2 || reader.canSort()) && reader.take(size, 1) == size;
    }

    private static Node readMap(Object value, Class<?> inherited, boolean isOrdered, ValueReader reader) {
        int size = sizeOf(value, inherited);
        if (!affordsAll(size, isOrdered, reader)) return new Node("map", "dict", Node.NOTHING, Node.NOTHING, size);
        Object entries = inherited == null
                ? ((Map<?, ?>) value).entrySet()
                : Reflect.callInherited(value, inherited, "entrySet", Set.class);
        return mapOf((Collection<?>) entries, isOrdered, reader);
    }

    private static Node mapOf(Collection<?> entries, boolean isOrdered, ValueReader reader) {
        List<Object> foundKeys = new ArrayList<>(), foundValues = new ArrayList<>();
        for (Object entry : entries) {
            foundKeys.add(((Map.Entry<?, ?>) entry).getKey());
            foundValues.add(((Map.Entry<?, ?>) entry).getValue());
        }
        Object[] keys = foundKeys.toArray(), values = foundValues.toArray();
        if (!isOrdered) reader.sort(keys, values);
        return new Node("map", "dict", keys, values, keys.length);
    }

    private static Node readHashtable(Object value, ValueReader reader) {
        int size = (Integer) Reflect.slot(Hashtable.class, "count").read(value);
        if (!affordsAll(size, false, reader)) return new Node("map", "dict", Node.NOTHING, Node.NOTHING, size);
        List<Object> entries = new ArrayList<>();
        for (Object first : (Object[]) Reflect.slot(Hashtable.class, "table").read(value)) {
            for (Object entry = first; entry != null; entry = Reflect.field(entry, "next")) entries.add(entry);
        }
        return mapOf(entries, false, reader);
    }
}
