package realdiff;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;

/** This process's trace file. It is made with the first line, as a build tool's own JVM has nothing to say. */
final class Trace {
    private static final int FLUSH_CHARACTERS = 1 << 20;
    private static final int CANNOT_WRITE = 74;
    private static final StringBuilder pending = new StringBuilder();
    private static FileOutputStream stream;
    private static boolean hasGreeted, isOver;
    /** The test that the next line would belong to. */
    static String speaker = TestRun.LOADING;

    private Trace() {}

    /** It reaches the trace whole or not at all. Nulls, empty lists and false flags are left out. */
    static final class Line {
        private final StringBuilder text = new StringBuilder("{\"e\":");

        Line(String event) {
            Json.quote(text, event);
        }

        Line with(String name, Object value) {
            boolean isEmpty = value instanceof Collection<?> items && items.isEmpty();
            return value == null || isEmpty || Boolean.FALSE.equals(value) ? this : always(name, value);
        }

        Line always(String name, Object value) {
            Json.write(Json.quote(text.append(','), name).append(':'), value);
            return this;
        }

        void write() {
            if (!hasGreeted) {
                hasGreeted = true;
                new Line("hello").with("version", 1).with("language", "java").write();
            }
            pending.append(text.append("}\n"));
            if (pending.length() > FLUSH_CHARACTERS) flush();
        }
    }

    static void flush() {
        if (!isOver && pending.length() > 0) {
            try {
                if (stream == null) stream = new FileOutputStream(newFile(".ndjson"));
                stream.write(pending.toString().getBytes(StandardCharsets.UTF_8));
            } catch (IOException error) {
                giveUp(error, CANNOT_WRITE);
            }
        }
        pending.setLength(0);
    }

    /** The names sort by time. */
    static String newFile(String suffix) {
        return Plan.output + "/" + System.currentTimeMillis() + "-" + System.nanoTime() + suffix;
    }

    /** Silences the threads that run on while the process ends. */
    static void close() {
        flush();
        isOver = true;
    }

    /** Going on would leave a trace with a silent hole in it. */
    static void giveUp(Throwable fault, int status) {
        System.err.print("realdiff cannot trace: ");
        fault.printStackTrace();
        Runtime.getRuntime().halt(status);
    }
}
