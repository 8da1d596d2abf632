package realdiff;

import java.util.Collections;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes chance alike on both sides, and different in each repeat. It then shows as noise, and never as a difference.
 */
public final class Chance {
    private Chance() {}

    /** `Set.of` and `Map.of` iterate in an order that each JVM draws anew. */
    static void tameProcess() {
        Class<?> collections = Reflect.type("java.util.ImmutableCollections", null);
        set(collections, null, "SALT32L", Spelling.scramble(Plan.seed + 1) >>> 32);
        set(collections, null, "REVERSE", Plan.seed % 2 == 0);
    }

    /** Gives each test a sequence of its own. */
    static void tame(TestRun test, String name) {
        test.chance = Spelling.digest(name) + Plan.seed;
        Class<?> holder = Reflect.type("java.lang.Math$RandomNumberGeneratorHolder", null);
        ((Random) Reflect.staticField(holder, "randomNumberGenerator")).setSeed(next(test));
        set(Collections.class, null, "r", null);
        ThreadLocalRandom.current();
        set(Thread.class, Thread.currentThread(), "threadLocalRandomSeed", next(test));
        ((AtomicLong) Reflect.staticField(Random.class, "seedUniquifier")).set(next(test) | 1);
        // Identity hashes come from a fixed sequence. Left alone, an order that follows from them would look steady.
        for (long skipped = 0; skipped < Plan.seed * 7; skipped++) System.identityHashCode(new Object());
    }

    private static void set(Class<?> type, Object owner, String name, Object value) {
        Reflect.Slot slot = Reflect.slot(type, name);
        if (slot != null) slot.write(owner, value);
    }

    private static long next(TestRun test) {
        return Spelling.scramble(test.chance += Spelling.GOLDEN);
    }

    /** `new Random()` calls this in place of the clock. */
    public static long nanoTime() {
        TestRun test = Strand.current().top.owner();
        return test == Tests.loading ? System.nanoTime() : next(test);
    }
}
