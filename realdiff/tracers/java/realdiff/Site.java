package realdiff;

import java.util.Arrays;
import java.util.List;

/**
 * A method with a probe: a member, or a lambda or a method of a local class inside one (a literal).
 *
 * @param owner the internal name of its class
 * @param names of the receiver and the parameters
 * @param kinds for each of those, and then for the result, the first letter of its descriptor
 */
record Site(Member member, String owner, boolean isLiteral, boolean isConstructor, List<String> names, String kinds) {
    private static volatile Site[] table = new Site[1024];
    private static int count;

    static Site numbered(int number) {
        return table[number];
    }

    static synchronized int register(Site site) {
        Site[] grown = count < table.length ? table : Arrays.copyOf(table, 2 * count);
        grown[count] = site;
        table = grown;
        return count++;
    }

    /** Probes pass a primitive as bits, so that a dormant call allocates nothing. */
    Object valueOf(int position, Object reference, long bits) {
        return switch (kinds.charAt(position)) {
            case 'Z' -> Boolean.valueOf(bits != 0);
            case 'C' -> Character.valueOf((char) bits);
            case 'B', 'S', 'I', 'J' -> Long.valueOf(bits);
            case 'F' -> Float.valueOf((float) Double.longBitsToDouble(bits));
            case 'D' -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> reference;
        };
    }
}
