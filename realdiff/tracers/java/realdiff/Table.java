package realdiff;

/** Takes the nodes of one value as they are read. It digests them, and spells them only in a run that records. */
final class Table {
    private static final long NODE = 1, ARRAY = 2, REFERENCE = 3, WHOLE = 4, FRACTION = 5, TEXT = 6, WORD = 7;

    private final StringBuilder json = Plan.isRecording ? new StringBuilder(256).append('[') : null;
    private long state;

    private void mix(long kind, long content) {
        state = Spelling.scramble(state + kind * Spelling.GOLDEN ^ content);
    }

    long digest() {
        return state & Spelling.MASK;
    }

    /** What came before does not count towards the digest. */
    void forget() {
        state = 0;
    }

    void openNode(String kind, String type) {
        mix(NODE, (long) kind.hashCode() << 32 ^ type.hashCode());
        if (json != null)
            Json.quote(Json.quote(json.append('['), kind).append(','), type).append(',');
    }

    void openArray(int length) {
        mix(ARRAY, length);
        if (json != null) json.append('[');
    }

    /** Ends an array, a node or the table. */
    void close() {
        if (json != null)
            Json.close(json, json.charAt(json.length() - 1) == ',', ']').append(',');
    }

    void reference(int number) {
        mix(REFERENCE, number);
        if (json != null) json.append('[').append(number).append("],");
    }

    void whole(long number) {
        mix(WHOLE, number);
        if (json != null) json.append(number).append(',');
    }

    /** A float counts as the double that is spelled like it. */
    void fraction(Number number) {
        double value = number instanceof Float ? Double.parseDouble(number.toString()) : number.doubleValue();
        mix(FRACTION, Double.doubleToLongBits(value));
        if (json == null) return;
        if (Double.isFinite(value)) json.append(number).append(',');
        else json.append("{\"number\":\"").append(number).append("\"},");
    }

    void text(String text) {
        mix(TEXT, Spelling.digest(text));
        if (json != null) Json.quote(json, text).append(',');
    }

    /** Of fields, which come from the source and have their hashes ready. */
    void names(Object[] names) {
        openArray(names.length);
        for (Object name : names) {
            mix(WORD, name.hashCode());
            if (json != null) Json.quote(json, (String) name).append(',');
        }
        close();
    }

    /** For null, true, false, and the mark of an item that was not read. */
    void word(String spelled) {
        mix(WORD, spelled.hashCode());
        if (json != null) json.append(spelled).append(',');
    }

    /** Null in a run that does not record. */
    StringBuilder finish() {
        close();
        return json == null ? null : json.deleteCharAt(json.length() - 1);
    }
}
