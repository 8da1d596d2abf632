package realdiff;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a survey keeps of one test. */
final class Summary {
    static final class Tally {
        private long digest, calls;
        private int partial;
        private boolean isDigested;
        boolean isAbove, isUnseen;
    }

    private final Map<Member, Tally> tallies = new LinkedHashMap<>();
    final Set<String> causes = new TreeSet<>();
    boolean isExposed, hasTestData;

    Tally note(Member member) {
        return tallies.computeIfAbsent(member, unused -> new Tally());
    }

    void add(Member member, long digest, int partial, boolean isOrdered) {
        Tally tally = note(member);
        tally.calls++;
        // A sum does not depend on the order of threads; the factor makes it depend on that of the test's own.
        tally.digest += isOrdered ? digest * (2 * tally.calls + 1) : digest;
        tally.partial |= partial;
        tally.isDigested = true;
    }

    /** Takes over what a set-up handed to the tests, which any of them may use. */
    void inherit(Summary setUp) {
        isExposed |= setUp.isExposed;
        hasTestData |= setUp.hasTestData;
        setUp.tallies.forEach((member, tally) -> {
            if (tally.isDigested && !tallies.containsKey(member)) {
                note(member).digest = tally.digest;
                note(member).isDigested = true;
            }
        });
    }

    /** Null if there is nothing to say. */
    Trace.Line line() {
        if (tallies.isEmpty() && causes.isEmpty() && !hasTestData) return null;
        Map<String, List<Long>> members = new LinkedHashMap<>();
        Set<String> stack = new TreeSet<>(), unseen = new TreeSet<>();
        tallies.forEach((member, tally) -> {
            member.declare();
            if (tally.isAbove) stack.add(member.name);
            if (tally.isUnseen) unseen.add(member.name);
            if (!tally.isDigested) return;
            // Overloads whose types have the same simple names share a name.
            List<Long> sum = members.getOrDefault(member.name, List.of(0L, 0L, 0L));
            long digest = sum.get(0) + tally.digest & Spelling.MASK;
            members.put(member.name, List.of(digest, sum.get(1) + tally.calls, sum.get(2) | tally.partial));
        });
        Trace.Line line = new Trace.Line("summary")
                .with("members", members)
                .with("stack", stack)
                .with("unseen", unseen);
        return line.with("causes", causes).with("exposed", isExposed).with("testData", hasTestData);
    }
}
