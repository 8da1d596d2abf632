package realdiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import realdiff.Usage.Purpose;
import realdiff.ValueReader.Value;

/** A call that is traced. */
final class Call {
    static final String RETURNED = "return", RAISED = "raise";
    private static long lastId;

    final long id = ++lastId;
    final Member member;
    final TestRun test;
    final Frame lane;
    private final List<String> names;
    final List<String> via = new ArrayList<>();
    final Set<String> causes = new TreeSet<>();
    /** `served` is the seed whose unedited helper it is. */
    Call parent, served;
    /** Reached: a seed ran in it. Valued: its outcome is read. Kept: it gets a line while recording. */
    boolean isSeed, isReached, isDirect, isDigested, isValued, isKept, isCovered;

    Effects effects;
    int partial;
    private boolean isOrdered;
    private Value inputs;
    /** The future that it returned, and then its arguments. They are read once the test has ended. */
    private Object[] promised;

    Call(Site site, TestRun test, Frame lane) {
        this.test = test;
        this.lane = lane;
        member = site.member();
        names = site.names();
        isOrdered = lane.parent == null && lane.test == test;
        test.open.add(this);
    }

    Usage.Allowance allowance(Purpose purpose) {
        return test.usageOf(member).allowance(purpose, this);
    }

    Value read(Purpose purpose, List<String> labels, Object[] roots) {
        Usage.Allowance allowance = allowance(purpose);
        Value found = ValueReader.read(labels, roots, allowance.next);
        allowance.spend(found.cost());
        return found;
    }

    void enter(Object[] arguments) {
        if (isKept) inputs = read(Purpose.INPUTS, names, arguments);
        if (served != null && served.effects != null) effects.watchArguments(this, served.effects, arguments);
    }

    /** With no ending, it never finished. */
    void leave(String ending, Object result, Object[] arguments) {
        Object[] roots = new Object[arguments.length + 1];
        roots[0] = result;
        System.arraycopy(arguments, 0, roots, 1, arguments.length);
        if (ending == RETURNED && result != null && KnownTypes.isFuture(result.getClass())) {
            // Whether it has settled by now is chance.
            promised = roots;
            isOrdered = false;
            if (parent != null) parent.isKept |= isKept;
        } else {
            conclude(ending, roots);
        }
    }

    /** For a call that is still open when its test ends. */
    void writeOff() {
        Object[] roots = promised;
        promised = null;
        conclude(roots != null && KnownTypes.isSettled(roots[0]) ? RETURNED : null, roots);
    }

    private void conclude(String ending, Object[] roots) {
        // One that outlived its test was written off with it.
        if (!test.open.remove(this)) return;
        if (isSeed) Tracing.openSeeds--;
        List<Object> replaced = new ArrayList<>();
        Value done = effects == null ? null : effects.collect(this, replaced);
        effects = null;
        if (done != null && served != null) isKept = isValued = true;
        boolean isWritten = isKept && test.isRecording;
        if (!isDigested && !isWritten) return;
        Value outcome = isValued ? readOutcome(ending, roots) : null;
        long digest = Spelling.mix(outcome == null ? 0 : outcome.digest(), ending == null ? 0 : ending.length());
        if (done != null && isSeed) digest = Spelling.mix(digest, done.digest());
        if (isDigested) test.summary.add(member, digest, partial, isOrdered);
        if (isWritten) write(digest, outcome, done, replaced);
    }

    private Value readOutcome(String ending, Object[] roots) {
        List<String> labels = new ArrayList<>();
        if (ending != null) {
            labels.add(ending);
            labels.addAll(names);
        }
        Value outcome = read(
                isReached ? Purpose.REACHED_OUTCOME : Purpose.OUTCOME, labels, ending == null ? Node.NOTHING : roots);
        partial |= outcome.partial();
        return outcome;
    }

    private void write(long digest, Value outcome, Value done, List<Object> replaced) {
        member.declare();
        Trace.Line line = new Trace.Line("call")
                .with("id", id)
                .with("member", member.name)
                .with("out", digest);
        if (parent != null) {
            parent.isKept = true;
            line.with("parent", parent.id);
        }
        if (inputs != null) line.with("in", inputs.digest()).with("inputs", inputs.json());
        if (outcome != null) line.with("outcome", outcome.json());
        if (done != null) line.with("effects", done.json()).with("replaced", replaced);
        if (served != null) line.with("helper", served.id);
        line.with("via", via).with("causes", causes).with("seed", isSeed).with("direct", isDirect);
        line.with("stateful", member.isStateful).with("cut", (partial & ValueReader.TRUNCATED) != 0);
        test.sayCall(line.with("concurrent", !isOrdered));
    }
}
