package realdiff;

import java.util.List;
import java.util.Map;

/**
 * Takes over a test framework at the moment that it would start the tests, whoever called it. It is also the main
 * class of a JVM that realdiff starts in the build tool's place.
 */
public final class Frameworks {
    /** One framework's tests, as its caller selected them. */
    interface Run {
        /** Writes them down, and runs none. */
        void list();

        /** Leaves out those that the plan does not select, and reports on the others. */
        void execute();
    }

    private Frameworks() {}

    /** True if the framework's own method has nothing left to do. */
    static boolean intercept(String framework, Object self, Object[] arguments) {
        Strand strand = Strand.current();
        if (strand.isInFramework && framework.equals("junit")) JUnit4.prepare(self);
        if (strand.isInFramework || Plan.isChild) return false;
        strand.isInFramework = true;
        try {
            Run run =
                    switch (framework) {
                        case "platform" -> new Platform(self, arguments[0]);
                        case "junit" -> new JUnit4(self, arguments[0]);
                        default -> new TestNg(self);
                    };
            if (Plan.isListing) run.list();
            else execute(run);
        } catch (RuntimeException | Error fault) {
            // A launcher would report it to listeners that are not there, and go on as if all were well.
            if (Plan.isListing) Listing.fail(fault);
            else Tests.failLoading(fault);
            throw fault;
        } finally {
            strand.isInFramework = false;
        }
        return true;
    }

    private static void execute(Run run) {
        Tests.enterFramework();
        try {
            run.execute();
        } finally {
            Tests.leaveFramework();
        }
    }

    public static void main(String[] unused) {
        Map<String, Object> launch = Plan.launch;
        List<String> selectors = Json.get(launch, "selectors", List.of());
        Map<String, String> settings = Json.get(launch, "settings", Map.of());
        System.getProperties().putAll(Json.<Map<String, String>>get(launch, "properties", Map.of()));
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        if (Json.get(launch, "assertions", false)) loader.setDefaultAssertionStatus(true);
        try {
            switch (Json.get(launch, "framework", "")) {
                case "platform" -> Platform.launch(selectors, settings, loader);
                case "junit" -> JUnit4.launch(selectors, loader);
                default -> TestNg.launch(selectors, settings, loader);
            }
            Tests.collect(List.of());
        } catch (Throwable fault) {
            fault.printStackTrace();
            Tests.failLoading(fault);
        }
        // A test may have left a thread running.
        System.exit(0);
    }
}
