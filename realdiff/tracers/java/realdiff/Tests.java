package realdiff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The course of a process's tests, as any framework reports it. */
final class Tests {
    static final String SERVED_TEST = "realdiff.test";
    static final String PASSED = "passed", FAILED = "failed", SKIPPED = "skipped";
    private static final int FAULT = 70;

    static boolean isRunner;
    /** Has whatever runs outside the tests. In a child it stands for the test that started the process. */
    static final TestRun loading = new TestRun();
    /** The test that began last and has not ended. */
    static volatile TestRun latest = loading;

    private static final Set<TestRun> unended = new LinkedHashSet<>();
    /** What the set-ups of each file have done so far. */
    private static final Map<String, TestRun> legacies = new HashMap<>();

    private static boolean hasLoaded;
    private static int runningFrameworks;
    private static double longestWait;

    private Tests() {}

    /** A fault here would lose a test, so it ends the process. */
    static void step(Runnable work) {
        Strand strand = Strand.current();
        boolean wasBusy = strand.isBusy;
        strand.isBusy = true;
        try {
            synchronized (Tracing.LOCK) {
                work.run();
            }
        } catch (RuntimeException | Error fault) {
            Trace.giveUp(fault, FAULT);
        } finally {
            strand.isBusy = wasBusy;
        }
    }

    static void startProcess() {
        String served = System.getProperty(SERVED_TEST);
        loading.id = TestRun.LOADING;
        loading.result = PASSED;
        loading.isRecording &= Plan.isChild || Plan.record == null || Plan.record.contains(loading.id);
        loading.attendTo(Plan.isChild ? served.split("::")[0] : "");
        if (Plan.isChild) loading.begin(served);
        else if (Plan.launch != null) becomeRunner();
        Strand.current().serve(loading);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> step(Tests::endProcess), "realdiff"));
    }

    private static void becomeRunner() {
        if (!isRunner) new Trace.Line("runner").write();
        isRunner = true;
        Trace.flush();
    }

    static void collect(List<Case> cases) {
        step(() -> {
            becomeRunner();
            new Trace.Line("collected")
                    .always("tests", cases.stream().map(each -> each.id).toList())
                    .write();
            if (!hasLoaded) {
                hasLoaded = true;
                longestWait = secondsSince(loading.began);
                loading.writeEnd(longestWait + Plan.buildSeconds);
            }
        });
    }

    static void failLoading(Throwable thrown) {
        step(() -> {
            hasLoaded = true;
            loading.result = FAILED;
            loading.message = describe(thrown);
        });
    }

    static void enterFramework() {
        step(() -> runningFrameworks++);
    }

    static void leaveFramework() {
        step(() -> {
            runningFrameworks--;
            for (TestRun test : new ArrayList<>(unended)) end(test);
            Strand.current().serve(loading);
        });
    }

    /** Whether a test's own code is running on this thread, so that any event comes from a framework under test. */
    static boolean isInsideTest() {
        TestRun own = Strand.current().own;
        return own != null && own.known != null && own.id != null && own.result == null;
    }

    /** The set-up begins, for this test or for others near it. */
    static void prepare(Case next) {
        step(() -> {
            Strand strand = Strand.current();
            if (strand.own != null && strand.own.id != null) end(strand.own);
            TestRun test =
                    strand.own == null || strand.own.id != null || strand.own.hasEnded ? new TestRun() : strand.own;
            test.known = next;
            test.attendTo(next.file);
            unended.add(test);
            latest = test;
            strand.serve(test);
            if (Plan.isTracing) Chance.tame(test, next.file);
        });
    }

    static void begin(Case known) {
        step(() -> {
            TestRun own = Strand.current().own;
            if (own == null || own.id != null || own.hasEnded) prepare(known);
            TestRun test = Strand.current().own;
            TestRun legacy = legacies.computeIfAbsent(known.file, unused -> new TestRun());
            // Where tests run at once, their class may have been set up on another thread.
            for (TestRun each : unended) {
                if (each.id == null && each.known.file.equals(known.file)) legacy.inherit(each);
            }
            test.inherit(legacy);
            longestWait = Math.max(longestWait, secondsSince(test.began));
            known.hasBegun = true;
            test.known = known;
            test.attendTo(known.file);
            test.begin(known.id);
            if (Plan.isTracing) Chance.tame(test, known.id);
        });
    }

    /** The test ends with the next set-up. Until then, a failing tear-down can still change its result. */
    static void finish(Case known, String result, Throwable thrown) {
        String message = describe(thrown);
        step(() -> {
            if (!known.hasBegun) begin(known);
            for (TestRun test : unended) {
                if (test.known == known
                        && test.id != null
                        && !FAILED.equals(test.result)
                        && (test.result == null || !result.equals(PASSED))) {
                    test.result = result;
                    test.message = message;
                }
            }
        });
    }

    /** A class or a template failed, or was skipped. `own` stands for it where none of its tests can take the blame. */
    static void finishGroup(List<Case> cases, Supplier<Case> own, String result, Throwable thrown) {
        List<Case> waiting = cases.stream().filter(Case::isWaiting).toList();
        for (Case each : waiting) finish(each, result, thrown);
        if (waiting.isEmpty() && result.equals(FAILED) && !failTearDown(thrown)) finish(own.get(), result, thrown);
    }

    /** False if this thread has not just run a test. */
    static boolean failTearDown(Throwable thrown) {
        TestRun last = Strand.current().own;
        boolean isTearDown = last != null && last.known != null && last.id != null && !last.hasEnded;
        if (isTearDown) finish(last.known, FAILED, thrown);
        return isTearDown;
    }

    private static void end(TestRun test) {
        if (!unended.remove(test)) return;
        if (test.id != null) {
            if (test.result == null) test.result = PASSED;
            test.writeEvidence();
            test.writeEnd(secondsSince(test.began));
        }
        test.hasEnded = true;
        latest = loading;
        for (TestRun other : unended) latest = other;
    }

    private static void endProcess() {
        if (runningFrameworks > 0) {
            // The JVM ends early. A set-up that caused it is blamed on the test that it was for.
            if (latest.id == null && !latest.known.hasBegun) latest.begin(latest.known.id);
        } else {
            loading.writeEvidence();
            if (hasLoaded && Plan.isTracing) Globals.describeState();
            if (hasLoaded) loading.writeEnd(longestWait + Plan.buildSeconds);
            if (hasLoaded || (Plan.isChild && !loading.id.equals(TestRun.LOADING))) new Trace.Line("done").write();
        }
        Trace.close();
    }

    private static double secondsSince(long moment) {
        return (System.nanoTime() - moment) / 1e9;
    }

    /** Any report of the failure would ask for its message too. */
    private static String describe(Throwable thrown) {
        if (thrown == null) return "";
        Strand strand = Strand.current();
        strand.isBusy = true;
        try {
            boolean isWrapper = thrown.getMessage() == null && thrown.getCause() != null;
            Throwable shown = isWrapper ? thrown.getCause() : thrown;
            return shown.getClass().getSimpleName() + (shown.getMessage() == null ? "" : ": " + shown.getMessage());
        } catch (RuntimeException | LinkageError error) {
            return thrown.getClass().getSimpleName();
        } finally {
            strand.isBusy = false;
        }
    }
}
