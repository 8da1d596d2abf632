package realdiff;

import java.util.Arrays;

/**
 * One running call, or the base of a thread or task, whose parent is the frame that started it.
 *
 * <p>The public methods are the probe, and all that a dormant call pays for.
 */
public final class Frame {
    /** Serves the calls that the tracer itself causes, such as those of a class loader. */
    private static final Frame UNTRACED = new Frame(null, null);

    final Frame parent;
    private final Strand strand;
    /** The base that this frame stands on. */
    Frame lane;
    /** Of a base: what its thread was doing before it took up the task. */
    Frame interrupted;
    /** Null in a base. */
    Site site;

    TestRun test;
    Call call;
    /** Null until it is asked whether a literal is a part of the call that made it. */
    Boolean isFolded;
    /** A thread or a task descends from it, so it is never reused. */
    private boolean isShared;

    boolean isOpen;
    /** Serves the next callee. */
    private Frame spare;

    private Object[] references = {};
    private long[] bits = {};
    private int count;
    /** Of a constructor: its object, and until that exists, the class whose constructor it is calling. */
    private Object made;

    private String awaited;

    private Frame(Strand strand, Frame parent) {
        this.strand = strand;
        this.parent = parent;
    }

    static Frame base(Strand strand, Frame origin, TestRun test, Frame interrupted) {
        Frame base = new Frame(strand, origin);
        base.lane = base;
        base.test = origin == null ? test : origin.test;
        base.interrupted = interrupted;
        return base;
    }

    Frame share() {
        for (Frame each = this; each != null && !each.isShared; each = each.parent) each.isShared = true;
        return this;
    }

    /** A thread that outlives its own test serves whichever is running. */
    TestRun owner() {
        return test == null || test.hasEnded || test == Tests.loading ? Tests.latest : test;
    }

    public static Frame enter(int number) {
        Strand strand = Strand.current();
        if (strand.isBusy) return UNTRACED;
        Site site = Site.numbered(number);
        while (strand.top.awaited != null && !strand.top.isStillRunning(site)) strand.top.close(null, null, 0);
        Frame caller = strand.top, frame = caller.spare;
        if (frame == null) {
            frame = caller.spare = new Frame(strand, caller);
            frame.lane = caller.lane;
        }
        if (frame.bits.length < site.kinds().length()) {
            frame.references = new Object[site.kinds().length()];
            frame.bits = new long[site.kinds().length()];
        }
        frame.site = site;
        frame.test = caller.owner();
        frame.isFolded = null;
        frame.call = null;
        frame.count = 0;
        return frame;
    }

    /** No probe sees what a constructor without one throws through `super(...)`. */
    private boolean isStillRunning(Site entered) {
        if (entered.isConstructor() && entered.owner().equals(awaited)) return true;
        String className = site.owner().replace('/', '.');
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(each -> each.getClassName().startsWith("realdiff."))
                        .skip(1)
                        .anyMatch(each -> each.getMethodName().equals("<init>")
                                && each.getClassName().equals(className)));
    }

    public Frame with(Object argument) {
        if (site != null) references[count++] = argument;
        return this;
    }

    public Frame with(long argument) {
        if (site != null) bits[count++] = argument;
        return this;
    }

    public Frame with(int argument) {
        return with((long) argument);
    }

    public Frame with(double argument) {
        return with(Double.doubleToRawLongBits(argument));
    }

    public Frame with(float argument) {
        return with((double) argument);
    }

    public Frame start() {
        if (site != null) {
            Member member = site.member();
            if (member.hasRole || test.isAttentive || test.isNewlyReached(member)) Tracing.start(this);
            isOpen = true;
            strand.top = this;
        }
        return this;
    }

    public static void delegate(String superclass, Frame frame) {
        if (frame.isOpen) frame.awaited = superclass;
    }

    public static void made(Object object, Frame frame) {
        if (frame.isOpen) frame.made = object;
        frame.awaited = null;
    }

    public static void leave(Frame frame) {
        frame.close(Call.RETURNED, frame.made, 0);
    }

    public static void leave(Object result, Frame frame) {
        frame.close(Call.RETURNED, result, 0);
    }

    public static void leave(long result, Frame frame) {
        frame.close(Call.RETURNED, null, result);
    }

    public static void leave(int result, Frame frame) {
        leave((long) result, frame);
    }

    public static void leave(double result, Frame frame) {
        leave(Double.doubleToRawLongBits(result), frame);
    }

    public static void leave(float result, Frame frame) {
        leave((double) result, frame);
    }

    public static void fail(Throwable thrown, Frame frame) {
        if (!frame.isOpen) return;
        frame.close(Call.RAISED, thrown, 0);
        if (frame.site.isConstructor() && frame.site.owner().equals(frame.parent.awaited)) fail(thrown, frame.parent);
    }

    private void close(String ending, Object result, long resultBits) {
        if (!isOpen) return;
        // After a stack overflow, a callee's probe may not have had the room to say that it left.
        while (strand.top != this && strand.top.isOpen) strand.top.close(null, null, 0);
        isOpen = false;
        strand.top = parent;
        if (isShared) parent.spare = null;
        if (call != null || (Tracing.hasBlindSpot && parent.site == null)) {
            Tracing.finish(this, ending, ending == Call.RETURNED ? site.valueOf(count, result, resultBits) : result);
        }
        Arrays.fill(references, 0, count, null);
        made = awaited = null;
    }

    Object[] arguments() {
        Object[] found = new Object[count];
        for (int at = 0; at < count; at++) found[at] = site.valueOf(at, references[at], bits[at]);
        return found;
    }

    /** The next probed frame outwards, through threads and tasks, as far as this frame's test reaches. */
    Frame caller() {
        Frame above = parent;
        while (above != null && above.site == null) above = above.parent;
        return above != null && above.test == test ? above : null;
    }

    /**
     * False for what is never reported. A literal is a part of the call that made it, unless it is called after that
     * has returned, or is edited code that runs elsewhere.
     */
    boolean isMember() {
        Member member = site.member();
        if (isFolded == null) {
            isFolded = false;
            for (Frame above = caller(); site.isLiteral() && above != null && !isFolded; above = above.caller()) {
                isFolded = above.site.member() == member && (above.lane == lane || !member.hasRole);
            }
        }
        return !member.isExcluded && !isFolded;
    }
}
