package realdiff;

/**
 * One node of a value, whose items are still the subject's objects.
 *
 * @param keys the field names, the keys of a map, or the indices that were taken; else null
 * @param size the true number of items
 */
record Node(String kind, String type, Object[] keys, Object[] items, int size) {
    /** An item that the budget did not allow. */
    static final Object UNREAD = new Object();

    static final Object[] NOTHING = {};

    static Node text(String type, Object content) {
        return new Node("text", type, null, new Object[] {content}, 1);
    }

    static Node opaque(String type) {
        return new Node("opaque", type, null, NOTHING, 0);
    }

    static Node record(String type, Object[] names, Object... items) {
        return new Node("record", type, names, items, items.length);
    }

    static Node list(String type, Object... items) {
        return new Node("list", type, null, items, items.length);
    }
}
