package realdiff;

import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

/** Prints what the agent's reader makes of seeded values: a label, the digest and the table, on each line. */
public final class Samples {
    static final class Link {
        Object held;
        Link next;
    }

    static void show(String label, Object value, long budget) {
        Plan.isRecording = false;
        long surveyed = ValueReader.read(List.of("value"), new Object[] {value}, budget).digest();
        Plan.isRecording = true;
        ValueReader.Value read = ValueReader.read(List.of("value"), new Object[] {value}, budget);
        if (read.digest() != surveyed) throw new AssertionError(label + " has another digest when it is recorded");
        String line = label + "\t" + read.digest() + "\t" + read.partial() + "\t" + read.json() + "\n";
        System.out.writeBytes(line.getBytes(java.nio.charset.StandardCharsets.UTF_8));
    }

    static Link linked(Object held) {
        Link link = new Link();
        link.held = held;
        return link.next = link;
    }

    public static void main(String[] unused) {
        for (int seed = 0; seed < 20; seed++) {
            Random chance = new Random(seed);
            List<Integer> items = new ArrayList<>(chance.ints(2 + chance.nextInt(30), 0, 1 << 30).boxed().toList());
            for (Object list : List.of(
                    items, new LinkedList<>(items), new Vector<>(items), new ArrayDeque<>(items), items.toArray(),
                    List.copyOf(items), Collections.synchronizedList(items), new CopyOnWriteArrayList<>(items))) {
                show("list " + seed, list, 9999);
            }
            for (Supplier<Map<Object, Object>> maker : List.<Supplier<Map<Object, Object>>>of(
                    HashMap::new, Hashtable::new, ConcurrentHashMap::new, IdentityHashMap::new, Properties::new)) {
                Map<Object, Object> map = maker.get();
                Collections.shuffle(items, chance);
                for (int item : items) map.put(linked(item), "v" + item);
                show("map " + seed, map, 9999);
                show("map " + seed, Map.copyOf(map), 9999);
            }
            String text = new String(chance.ints(40, 0, 0x10000).map(n -> n % 3 == 0 ? n % 128 : n).toArray(), 0, 40);
            show("text " + seed, new StringBuffer(text), 9999);
            show("text " + seed, new StringBuffer(999).append(text), 9999);
        }
        show("cut", new ArrayList<>(Collections.nCopies(10_000, "x")), 64);
        show("stream", List.of(1).stream(), 64);
        show("thrown", new IllegalStateException("outer", new ArithmeticException("inner")), 64);
        show("address", "a@bcdef1.org " + new Object() + " " + Plan.trees + "/b01/tmp/junit123456789/a", 64);
        System.out.flush();
    }
}
