package realdiff;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Digests text, and clears it of what differs between runs by accident. */
final class Spelling {
    static final long MASK = (1L << 56) - 1;
    static final long GOLDEN = 0x9e3779b97f4a7c15L;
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

    static long digest(String text, int from) {
        long state = text.length() - from;
        long word = 0;
        for (int position = from; position < text.length(); position++) {
            word = word << 16 | text.charAt(position);
            if ((position - from & 3) == 3) state = scramble(state ^ word);
        }
        return mix(state, word);
    }

    static String normalised(String text) {
        if (text.contains(Plan.trees)) {
            text = CHECKOUT.matcher(text).replaceAll("<root>");
            text = TEMPORARY.matcher(text).replaceAll(found -> {
                return Matcher.quoteReplacement(
                        "<tmp>" + RANDOM_NAME.matcher(found.group(1)).replaceAll(""));
            });
        }
        return text.indexOf('@') < 0 ? text : ADDRESS.matcher(text).replaceAll("$1@...");
    }
}
