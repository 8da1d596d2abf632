package realdiff;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One thread's chain of running calls. A thread or a task continues the chain of the call that started it. */
public final class Strand {
    private static final ThreadLocal<Strand> CURRENT = new InheritableThreadLocal<>() {
        @Override
        protected Strand initialValue() {
            return new Strand(null);
        }

        @Override
        protected Strand childValue(Strand parent) {
            Strand child = new Strand(parent.top.share());
            child.isInFramework = parent.isInFramework;
            return child;
        }
    };
    private static final Map<TaskKey, Frame> ORIGINS = new ConcurrentHashMap<>();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    Frame top;
    /** The tracer itself is running. */
    boolean isBusy;
    /** A test framework has been entered, so one that is entered now is its delegate, or is itself under test. */
    boolean isInFramework;
    /** The test that a framework runs on this thread, or is about to, or has just finished. */
    TestRun own;

    private Strand(Frame origin) {
        top = Frame.base(this, origin, null, null);
    }

    static Strand current() {
        return CURRENT.get();
    }

    /** Knows a task by identity, without keeping it alive. */
    private static final class TaskKey extends WeakReference<Object> {
        private final int hash;

        TaskKey(Object task, ReferenceQueue<Object> queue) {
            super(task, queue);
            hash = System.identityHashCode(task);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public boolean equals(Object other) {
            return this == other || (other instanceof TaskKey key && get() != null && key.get() == get());
        }
    }

    static void noteOrigin(Object task) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) ORIGINS.remove(gone);
        if (task != null)
            ORIGINS.put(new TaskKey(task, COLLECTED), current().top.share());
    }

    static void enterTask(Object task) {
        Strand strand = current();
        strand.top = Frame.base(strand, ORIGINS.get(new TaskKey(task, null)), null, strand.top);
    }

    static void leaveTask() {
        Strand strand = current();
        if (strand.top.lane.interrupted != null) strand.top = strand.top.lane.interrupted;
    }

    /** A thread pool calls this in place of the task. */
    public static void run(Runnable task) {
        enterTask(task);
        try {
            task.run();
        } finally {
            leaveTask();
        }
    }

    /** From here on, the thread works for this test. */
    void serve(TestRun test) {
        own = test;
        top = Frame.base(this, null, test, top.lane.interrupted);
    }
}
