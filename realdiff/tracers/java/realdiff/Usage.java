package realdiff;

/**
 * What one member has spent in one test. Its first read may be huge; the next share a pool, so that hot members stay
 * affordable.
 */
final class Usage {
    private static final long FIRST_READ = 2_000_000, SMALLEST_READ = 64;
    /** No caller will read what a test's own call left behind. */
    private static final long DIRECT_FACTOR = 40;

    enum Purpose {
        INPUTS,
        OUTCOME,
        REACHED_OUTCOME,
        GLOBALS,
        EFFECTS
    }

    static final class Allowance {
        private long left = Plan.pool;
        long next = FIRST_READ;

        void spend(long cost) {
            if (cost > SMALLEST_READ) {
                left -= cost;
                next = Math.max(SMALLEST_READ, left);
            }
        }
    }

    private final Allowance[] allowances = new Allowance[Purpose.values().length];
    int statefulCalls;

    Allowance allowance(Purpose purpose, Call call) {
        if (allowances[purpose.ordinal()] == null) {
            Allowance made = allowances[purpose.ordinal()] = new Allowance();
            boolean isOnlyConsequence = !(call.isSeed || call.isDirect || call.isDigested || call.member.isDiffering);
            if (call.isDirect && call.isSeed) made.left *= DIRECT_FACTOR;
            if (isOnlyConsequence) made.next = Plan.pool;
        }
        return allowances[purpose.ordinal()];
    }
}
