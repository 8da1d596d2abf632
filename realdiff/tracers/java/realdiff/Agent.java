package realdiff;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;

/**
 * Runs inside the tests' JVM, and keeps the contract in docs/trace-contract.md.
 *
 * <p>It lies on the boot class path, so that the JDK and every class loader can call it. What it opens for its own
 * module stays closed to the subject.
 */
public final class Agent {
    static Instrumentation instrumentation;

    private Agent() {}

    public static void premain(String planFile, Instrumentation given) throws Exception {
        // A child JVM may be given the agent twice.
        if (instrumentation != null) return;
        instrumentation = given;
        open(Object.class.getModule(), "jdk.internal.misc");
        if (!Plan.read(planFile)) return;
        if (Plan.isListing) {
            Listing.rememberStart();
        } else {
            Tests.startProcess();
        }
        HookWeaver.install();
        if (Plan.isTracing) {
            Chance.tameProcess();
            given.addTransformer(new ProductWeaver());
        }
    }

    static void open(Module module, String packageName) {
        Module own = Agent.class.getModule();
        if (!module.isOpen(packageName, own)) {
            instrumentation.redefineModule(
                    module, Set.of(), Map.of(), Map.of(packageName, Set.of(own)), Set.of(), Map.of());
        }
    }
}
