package realdiff;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The evidence of one test. It is gathered from the set-up on, before it is known which test that is for, and goes on
 * through the tear-down: whoever repeats the test alone repeats both.
 */
final class TestRun {
    static final String LOADING = "(loading)";
    private static final int MOST_MESSAGE = 2000;

    /** Null during the set-up. */
    String id;

    Case known;
    String result, message = "";
    /** Attentive: a call that is no seed may have to be traced. */
    boolean isRecording = Plan.isRecording, isBrief, isWide, isAttentive;

    volatile boolean hasEnded;
    long began = System.nanoTime(), chance;
    Summary summary = new Summary();
    final Set<Call> open = new HashSet<>();
    private final Map<Member, Usage> usages = new HashMap<>();
    private final List<Trace.Line> heldCalls = new ArrayList<>();
    private final Set<List<String>> gaps = new HashSet<>();
    private final BitSet reached = new BitSet();
    private final Set<String> opened = new TreeSet<>();

    void attendTo(String file) {
        isWide = Plan.isWide || Plan.wideFiles.contains(file);
        isAttentive = isRecording || isWide;
    }

    /** The line is flushed at once: a test that begins and never ends has hung or crashed. */
    void begin(String given) {
        Trace.speaker = id = given;
        isRecording &= Plan.record == null || Plan.record.contains(id);
        isBrief = Plan.brief.contains(id);
        isAttentive = isRecording || isWide;
        new Trace.Line("begin").with("test", id).write();
        heldCalls.forEach(this::sayCall);
        heldCalls.clear();
        Trace.flush();
    }

    void sayCall(Trace.Line line) {
        if (id == null) heldCalls.add(line);
        else if (isRecording) say(line);
    }

    private void say(Trace.Line line) {
        if (!id.equals(Trace.speaker)) new Trace.Line("resume").with("test", id).write();
        Trace.speaker = id;
        line.write();
    }

    Usage usageOf(Member member) {
        return usages.computeIfAbsent(member, unused -> new Usage());
    }

    void gap(String kind, String detail) {
        gaps.add(List.of(kind, detail));
    }

    boolean isNewlyReached(Member member) {
        return Plan.wantsReach && member.number >= 0 && !reached.get((int) member.number);
    }

    /** So that a later comparison can leave out the tests that did not run it. */
    void noteReach(Member member) {
        if (isNewlyReached(member)) {
            reached.set((int) member.number);
            handInIfChild();
        }
    }

    void noteOpened(String file) {
        if (Plan.wantsReach && opened.add(file)) handInIfChild();
    }

    void inherit(TestRun setUp) {
        summary.inherit(setUp.summary);
        reached.or(setUp.reached);
        opened.addAll(setUp.opened);
    }

    /** A child may be killed at any moment. */
    void handInIfChild() {
        if (Plan.isChild) {
            report();
            Trace.flush();
        }
    }

    /** Also writes off the calls that are still running. */
    void writeEvidence() {
        if (!open.isEmpty()) {
            List<Call> running = new ArrayList<>(open);
            running.sort(Comparator.comparingLong(call -> -call.id));
            running.forEach(Call::writeOff);
        }
        report();
    }

    private void report() {
        for (String[] gap = Tracing.MISSED.poll(); gap != null; gap = Tracing.MISSED.poll()) gap(gap[0], gap[1]);
        for (List<String> gap : gaps)
            say(new Trace.Line("gap").with("kind", gap.get(0)).with("detail", gap.get(1)));
        gaps.clear();
        Trace.Line line = summary.line();
        summary = new Summary();
        if (line != null) say(line);
        if (Plan.wantsReach)
            say(new Trace.Line("reach")
                    .always("code", reached.stream().boxed().toList())
                    .always("files", opened));
    }

    void writeEnd(double seconds) {
        String shown = Spelling.normalised(message.strip());
        Trace.Line line =
                new Trace.Line("end").with("test", id).with("slot", id).with("result", result);
        line.with("message", shown.substring(0, Math.min(shown.length(), MOST_MESSAGE)))
                .with("seconds", seconds);
        if (known != null)
            line.with("position", known.position).with("file", known.file).with("source", known.source);
        say(line);
        Trace.flush();
    }
}
