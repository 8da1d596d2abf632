package realdiff;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the compact JSON that realdiff writes, and writes JSON for it. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    @SuppressWarnings("unchecked")
    static <T> T parse(String text) {
        return (T) new Json(text).value();
    }

    @SuppressWarnings("unchecked")
    static <T> T get(Map<String, ?> object, String key, T otherwise) {
        Object found = object.get(key);
        return found == null ? otherwise : (T) found;
    }

    private Object value() {
        if (takes('"')) return string();
        if (takes('[')) {
            List<Object> items = new ArrayList<>();
            for (; !takes(']'); takes(',')) items.add(value());
            return items;
        }
        if (takes('{')) {
            Map<Object, Object> fields = new LinkedHashMap<>();
            for (; !takes('}'); takes(',')) {
                Object key = value();
                takes(':');
                fields.put(key, value());
            }
            return fields;
        }
        int start = at;
        while (",]}".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(start, at);
        return switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> Long.valueOf(word);
        };
    }

    private boolean takes(char wanted) {
        boolean isThere = text.charAt(at) == wanted;
        if (isThere) at++;
        return isThere;
    }

    private String string() {
        StringBuilder found = new StringBuilder();
        while (!takes('"')) {
            if (!takes('\\')) {
                found.append(text.charAt(at++));
            } else if (takes('u')) {
                found.append((char) Integer.parseInt(text, at, at + 4, 16));
                at += 4;
            } else {
                found.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at++))));
            }
        }
        return found.toString();
    }

    /** A StringBuilder holds JSON already. */
    static StringBuilder write(StringBuilder out, Object value) {
        if (value instanceof String content) return quote(out, content);
        if (value instanceof Collection<?> items) {
            out.append('[');
            for (Object item : items) write(out, item).append(',');
            return close(out, !items.isEmpty(), ']');
        }
        if (value instanceof Map<?, ?> fields) {
            out.append('{');
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                write(write(out, field.getKey()).append(':'), field.getValue()).append(',');
            }
            return close(out, !fields.isEmpty(), '}');
        }
        return out.append(value);
    }

    static StringBuilder close(StringBuilder out, boolean endsWithComma, char bracket) {
        if (endsWithComma) out.setLength(out.length() - 1);
        return out.append(bracket);
    }

    /** Half a surrogate pair, which UTF-8 lacks, is spelled as Java source would spell it. */
    static StringBuilder quote(StringBuilder out, String content) {
        out.append('"');
        int start = 0;
        for (int position = 0; position < content.length(); position++) {
            char each = content.charAt(position);
            boolean isSurrogate = Character.isSurrogate(each);
            if (isSurrogate && content.codePointAt(position) != each) {
                position++;
            } else if (isSurrogate || each < ' ' || each == '"' || each == '\\') {
                out.append(content, start, position).append(isSurrogate ? "\\\\u" : "\\u");
                out.append(Integer.toHexString(0x10000 | each), 1, 5);
                start = position + 1;
            }
        }
        return (start == 0 ? out.append(content) : out.append(content, start, content.length())).append('"');
    }
}
