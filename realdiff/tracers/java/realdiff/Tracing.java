package realdiff;

import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Decides which calls are traced, by the rules in docs/adding-a-language.md. */
final class Tracing {
    /** Guards all the state of tests, calls and the trace. */
    static final Object LOCK = new Object();
    /** Readers of shared state are recorded to find the lowest member that a stored value changes. */
    private static final int STATEFUL_CALLS = 50;
    /** A class that is loading may not wait for the lock, so its gaps wait here. */
    static final Queue<String[]> MISSED = new ConcurrentLinkedQueue<>();
    /** Code that may be edited has no probe, so every call that a test makes is digested. */
    static boolean hasBlindSpot;

    /** How often something edited has run in this process. */
    static long awakenings;

    static int openSeeds;

    private Tracing() {}

    /** A fault of the tracer's own is a gap in the evidence, and never reaches the subject. */
    static void guarded(Runnable work) {
        Strand strand = Strand.current();
        if (strand.isBusy) return;
        strand.isBusy = true;
        try {
            synchronized (LOCK) {
                work.run();
            }
        } catch (RuntimeException | Error fault) {
            missed("unread", fault.getClass().getName(), false);
        } finally {
            strand.isBusy = false;
        }
    }

    static void missed(String kind, String detail, boolean mayBeEdited) {
        MISSED.add(new String[] {kind, detail});
        hasBlindSpot |= mayBeEdited;
    }

    static void start(Frame frame) {
        guarded(() -> {
            Member member = frame.site.member();
            frame.test.noteReach(member);
            if (!member.hasRole) {
                if (frame.test.isAttentive && frame.isMember()) startOther(frame);
            } else if (member.isExcluded) {
                reach(frame.caller(), frame, member.causes, true);
            } else if (!frame.isMember()) {
                // The call that made this literal is a seed too, and answers for it.
                return;
            } else if (member.role.equals("one-sided") && isBeneathEditedSeed(frame)) {
                frame.test.summary.add(member, 0, 0, false);
                frame.test.summary.causes.addAll(member.causes);
            } else {
                startSeed(frame);
            }
            if (frame.call != null && frame.test.isRecording) frame.call.enter(frame.arguments());
        });
    }

    private static void startSeed(Frame frame) {
        reach(frame.caller(), frame, frame.site.member().causes, false);
        Call call = attach(frame);
        call.isSeed = call.isReached = true;
        call.causes.addAll(frame.site.member().causes);
        call.served = servedSeed(frame);
        call.effects = new Effects();
        openSeeds++;
    }

    /** For a member that is no seed, while recording or tracing widely. */
    private static void startOther(Frame frame) {
        boolean isDirect = frame.caller() == null;
        boolean isDigested = Plan.isExhaustive || (isDirect && frame.test.isWide);
        boolean isKept = isDigested || (frame.test.isRecording && isRecorded(frame, isDirect));
        Call served = servedSeed(frame);
        if (!isKept && served == null) return;
        Call call = open(frame);
        call.isDigested = isDigested;
        call.isKept = call.isValued = isKept;
        call.served = served;
        if (served != null) call.effects = new Effects();
    }

    private static boolean isRecorded(Frame frame, boolean isDirect) {
        Member member = frame.site.member();
        if (frame.test.isBrief || member.isDiffering) return member.isDiffering;
        if (isDirect || member.isWatched) return true;
        return member.isStateful && awakenings > 0 && ++frame.test.usageOf(member).statefulCalls <= STATEFUL_CALLS;
    }

    /** Finds the call's traced parent, and the untraced members on the way. */
    private static Call open(Frame frame) {
        Call call = frame.call = new Call(frame.site, frame.test, frame.lane);
        Frame above = frame.caller();
        call.isDirect = above == null;
        for (; above != null && above.call == null; above = above.caller()) {
            if (frame.test.isRecording && above.isMember()) call.via.add(above.site.member().name);
        }
        call.parent = above == null ? null : above.call;
        Collections.reverse(call.via);
        return call;
    }

    /** Digests the outcome of a call that may be running already. */
    private static Call attach(Frame frame) {
        Call call = frame.call == null ? open(frame) : frame.call;
        call.isDigested = call.isValued = call.isKept = true;
        return call;
    }

    /** The seed that calls this unedited member, itself or through more of the edited files. */
    private static Call servedSeed(Frame frame) {
        if (!frame.test.isRecording || openSeeds == 0 || frame.site.member().isInEditedFile) return null;
        for (Frame above = frame.caller(); above != null; above = above.caller()) {
            if (above.call != null && above.call.isSeed) return above.call;
            Member member = above.site.member();
            if (member == Member.INITIALISER || (!member.isInEditedFile && above.isMember())) break;
        }
        return null;
    }

    private static boolean isBeneathEditedSeed(Frame frame) {
        for (Frame above = frame.caller(); above != null && above.lane == frame.lane; above = above.caller()) {
            if (above.call != null && above.call.isSeed && above.site.member().isInEditedFile) return true;
        }
        return false;
    }

    /** The call that answers for an effect. None does for a class's initialiser, which runs for whoever comes first. */
    static Call nearestCall(Frame top) {
        for (Frame frame = top.site == null ? top.caller() : top; frame != null; frame = frame.caller()) {
            if (frame.call != null || frame.site.member() == Member.INITIALISER) return frame.call;
        }
        return null;
    }

    /**
     * Follows the result of something edited from `origin` into the lowest caller outside the edited files. With
     * `wantsNearest`, the first caller is digested wherever it is.
     */
    static void reach(Frame first, Frame origin, List<String> causes, boolean wantsNearest) {
        awakenings++;
        Summary summary = origin.owner().summary;
        summary.causes.addAll(causes);
        boolean isSearching = true;
        for (Frame frame = first; frame != null; frame = frame.caller()) {
            if (!frame.isMember()) continue;
            Member member = frame.site.member();
            summary.note(member).isAbove = true;
            if (isSearching && (wantsNearest || !member.isInEditedFile)) {
                isSearching = wantsNearest && member.isInEditedFile;
                wantsNearest = false;
                // It may have started the task, and whether it has returned by now is chance.
                if (frame.lane == origin.lane) attach(frame);
                else summary.note(member).isUnseen = true;
            }
            Call call = frame.call;
            if (call != null) {
                boolean isKnown = !call.causes.addAll(causes) && call.isReached;
                call.isReached = true;
                if (isKnown && (call.isSeed || !isSearching)) return;
            }
        }
        summary.isExposed |= isSearching;
    }

    static void finish(Frame frame, String ending, Object result) {
        guarded(() -> {
            if (hasBlindSpot && frame.caller() == null && frame.isMember() && !frame.test.hasEnded) attach(frame);
            Call call = frame.call;
            if (call == null) return;
            call.leave(ending, result, frame.arguments());
            boolean isCut = (call.partial & ValueReader.TRUNCATED) != 0;
            if (isCut && call.isReached && !Plan.isExhaustive && !call.test.hasEnded) attachOutermost(frame);
            if (call.isKept) call.test.handInIfChild();
        });
    }

    /** Reads, when the test's own call returns, what a hot member's reads left out. */
    private static void attachOutermost(Frame frame) {
        Call parent = frame.call.parent;
        if (parent != null && parent.isCovered) return;
        Frame outermost = null;
        for (Frame above = frame.caller(); above != null && above.lane == frame.lane; above = above.caller()) {
            if (above.isMember()) outermost = above;
        }
        if (outermost != null) attach(outermost).isReached = true;
        if (parent != null) parent.isCovered = true;
    }
}
