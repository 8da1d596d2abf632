package realdiff;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Digests text, and clears it of what differs between runs by accident. */
final class Spelling {
    static final long MASK = (1L << 56) - 1;
    static final long GOLDEN = 0x9e3779b97f4a7c15L;
    private static final Reflect.Slot BYTES = Reflect.slot(String.class, "value");
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final Pattern CHECKOUT = Pattern.compile(Pattern.quote(Plan.trees) + "/\\w+/src");
    private static final Pattern TEMPORARY = Pattern.compile(Pattern.quote(Plan.trees) + "/\\w+/tmp([^\\s\"]*)");
    private static final Pattern RANDOM_NAME = Pattern.compile("\\d{6,}");
    /** What Object.toString and a lambda's name have after the name of a class. */
    private static final Pattern ADDRESS = Pattern.compile(
            "((?<![\\w$])(?:[A-Z$]|L[a-z])[\\w$]*+;?)(?:[./]0x\\p{XDigit}++)?@[0-9a-f]{5,8}(?![\\w-]|\\.\\w)");

    private Spelling() {}

    /** The finaliser of SplitMix64. */
    static long scramble(long state) {
        state = (state ^ state >>> 30) * 0xbf58476d1ce4e5b9L;
        state = (state ^ state >>> 27) * 0x94d049bb133111ebL;
        return state ^ state >>> 31;
    }

    static long mix(long digest, long more) {
        return scramble(scramble(digest + GOLDEN) ^ more) & MASK;
    }

    /** Of its own bytes, eight at a time. Equal strings have equal bytes, and the length tells their encodings apart. */
    static long digest(String text) {
        byte[] bytes = (byte[]) BYTES.read(text);
        long state = (long) text.length() << 32 | bytes.length, tail = 0;
        int position = 0;
        for (; position + Long.BYTES <= bytes.length; position += Long.BYTES) {
            state = (state ^ scramble((long) WORDS.get(bytes, position))) * GOLDEN + position;
        }
        for (; position < bytes.length; position++) tail = tail << 8 | bytes[position] & 0xff;
        return mix(state, tail);
    }

    static String normalised(String text) {
        if (text.indexOf('/') >= 0 && text.contains(Plan.trees)) {
            text = CHECKOUT.matcher(text).replaceAll("<root>");
            text = TEMPORARY.matcher(text).replaceAll(found -> {
                return Matcher.quoteReplacement(
                        "<tmp>" + RANDOM_NAME.matcher(found.group(1)).replaceAll(""));
            });
        }
        return text.indexOf('@') < 0 ? text : ADDRESS.matcher(text).replaceAll("$1@...");
    }
}
