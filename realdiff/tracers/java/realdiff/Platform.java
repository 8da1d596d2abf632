package realdiff;

import static realdiff.Reflect.call;

import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One engine of the JUnit Platform: Jupiter, Vintage or any other. */
final class Platform implements Frameworks.Run {
    private static final String PACKAGE = "org.junit.platform.";
    private static final String RANDOM_ORDER = "junit.jupiter.execution.order.random.seed";
    private static volatile Platform running;

    private final Object engine, request, root;
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    /** By descriptor: the tests, the templates, and the rows made from those. */
    private final Map<Object, Case> cases = Collections.synchronizedMap(new IdentityHashMap<>());
    /** By descriptor: the selected cases at or beneath it. An engine empties its tree as it goes. */
    private final Map<Object, List<Case>> beneath = Collections.synchronizedMap(new IdentityHashMap<>());

    private final Map<Object, Object> parents = Collections.synchronizedMap(new IdentityHashMap<>());

    Platform(Object engine, Object request) {
        this.engine = engine;
        this.request = request;
        root = call(request, "getRootTestDescriptor");
    }

    static void launch(List<String> selectors, Map<String, String> settings, ClassLoader loader) {
        Class<?> discovery = Reflect.type(PACKAGE + "engine.discovery.DiscoverySelectors", loader);
        List<Object> selected = new ArrayList<>();
        for (String id : selectors) selected.add(call(discovery, "selectUniqueId", id));
        Map<String, String> parameters = new HashMap<>(settings);
        if (System.getProperty(RANDOM_ORDER) == null) parameters.putIfAbsent(RANDOM_ORDER, "1");
        Object builder =
                call(Reflect.type(PACKAGE + "launcher.core.LauncherDiscoveryRequestBuilder", loader), "request");
        call(builder, "selectors", selected);
        call(builder, "configurationParameters", parameters);
        Object launcher = call(Reflect.type(PACKAGE + "launcher.core.LauncherFactory", loader), "create");
        Object listeners = Array.newInstance(Reflect.type(PACKAGE + "launcher.TestExecutionListener", loader), 0);
        call(launcher, "execute", call(builder, "build"), listeners);
    }

    private static List<Object> childrenOf(Object descriptor) {
        return new ArrayList<>(Reflect.<Collection<?>>call(descriptor, "getChildren"));
    }

    private static boolean isTest(Object descriptor) {
        return call(descriptor, "isTest");
    }

    /** Gives each leaf its case, and returns the wanted ones. */
    private List<Case> survey(Object descriptor) {
        List<Case> found = new ArrayList<>();
        for (Object child : childrenOf(descriptor)) {
            parents.put(child, descriptor);
            found.addAll(survey(child));
        }
        if (descriptor != root && childrenOf(descriptor).isEmpty()) {
            Case own = caseOf(descriptor);
            cases.put(descriptor, own);
            if (own.isSelected()) found.add(own);
        }
        beneath.put(descriptor, found);
        return found;
    }

    private Case caseOf(Object descriptor) {
        Object source = Reflect.<Optional<?>>call(descriptor, "getSource").orElse(null);
        String kind = source == null ? "" : source.getClass().getSimpleName();
        if (kind.equals("MethodSource")) {
            String types = Optional.<String>ofNullable(call(source, "getMethodParameterTypes"))
                    .orElse("");
            // Brackets are for rows alone.
            String simple = types.replaceAll("[\\w.$]*[.$]|[\\[\\];]", "");
            String method = call(source, "getMethodName") + (simple.isEmpty() ? "" : "(" + simple + ")");
            return Case.of(call(source, "getClassName"), method, false, loader);
        }
        String name = Reflect.<String>call(descriptor, "getDisplayName").split("\\[", 2)[0];
        Object parent = descriptor;
        while (!kind.equals("ClassSource") && (parent = parents.get(parent)) != null) {
            source = Reflect.<Optional<?>>call(parent, "getSource").orElse(null);
            kind = source == null ? "" : source.getClass().getSimpleName();
        }
        return Case.of(parent == null ? call(engine, "getId") : call(source, "getClassName"), name, false, loader);
    }

    /** The tests are reported as skipped, so that the build tool does not miss them. */
    @Override
    public void list() {
        survey(root);
        Map<String, List<Case>> entries = new LinkedHashMap<>();
        for (Object child : childrenOf(root))
            entries.put(call(child, "getUniqueId").toString(), beneath.get(child));
        Listing.add("platform", engine, entries, settings());
        Object listener = call(request, "getEngineExecutionListener");
        call(listener, "executionStarted", root);
        for (Object child : childrenOf(root)) call(listener, "executionSkipped", child, "realdiff runs it later");
        Class<?> result = Reflect.type(
                PACKAGE + "engine.TestExecutionResult", request.getClass().getClassLoader());
        call(listener, "executionFinished", root, call(result, "successful"));
    }

    /** Those that the build tool gave. A JVM finds the others by itself. */
    private Map<String, String> settings() {
        Object parameters = call(request, "getConfigurationParameters");
        if (Reflect.slot(parameters.getClass(), "explicitConfigParams") != null) {
            return Reflect.field(parameters, "explicitConfigParams");
        }
        Map<String, String> found = new HashMap<>();
        for (Object provider : Reflect.<List<?>>field(parameters, "providers")) {
            if (Reflect.slot(provider.getClass(), "val$configParams") != null) {
                found.putAll(Reflect.field(provider, "val$configParams"));
            }
        }
        return found;
    }

    @Override
    public void execute() {
        survey(root);
        List<Case> tests = new ArrayList<>();
        prune(root, tests);
        Tests.collect(tests);
        Reflect.Slot slot = Reflect.slot(request.getClass(), "engineExecutionListener");
        Object original = slot.read(request);
        Object listener = Proxy.newProxyInstance(
                slot.type().getClassLoader(), new Class<?>[] {slot.type()}, (self, method, arguments) -> {
                    hear(method.getName(), arguments);
                    return Reflect.invoke(method, original, arguments);
                });
        slot.write(request, listener);
        running = this;
        try {
            call(engine, "execute", request);
        } finally {
            running = null;
        }
    }

    /** Adds the tests that are sure to run to `tests`. */
    private void prune(Object descriptor, List<Case> tests) {
        List<Object> children = childrenOf(descriptor);
        if (cases.containsKey(descriptor) && isTest(descriptor)) tests.add(cases.get(descriptor));
        for (Object child : children) {
            if (beneath.get(child).isEmpty()) call(child, "removeFromHierarchy");
            else prune(child, tests);
        }
        // Vintage turns what was removed into a filter only now.
        if (parents.get(descriptor) == root && descriptor.getClass().getName().contains(".vintage."))
            call(descriptor, "prune");
    }

    /** True if the node is to be left out. */
    static boolean enterNode(Object descriptor) {
        List<Case> wanted = running == null ? null : running.beneath.get(descriptor);
        if (wanted == null || descriptor == running.root) return false;
        if (!wanted.isEmpty()) Tests.prepare(wanted.get(0));
        return wanted.isEmpty();
    }

    private void hear(String event, Object[] arguments) {
        Object descriptor = arguments == null ? null : arguments[0];
        List<Case> wanted = beneath.getOrDefault(descriptor, List.of());
        if (event.equals("dynamicTestRegistered")) {
            register(descriptor);
        } else if (wanted.isEmpty()) {
            return;
        } else if (event.equals("executionStarted")) {
            if (isTest(descriptor) && cases.containsKey(descriptor)) Tests.begin(cases.get(descriptor));
            else if (!Tests.isInsideTest()) Tests.prepare(wanted.get(0));
        } else if (event.equals("executionSkipped")) {
            Tests.finishGroup(wanted, null, Tests.SKIPPED, null);
        } else if (event.equals("executionFinished")) {
            finish(descriptor, arguments[1]);
        }
    }

    private void register(Object descriptor) {
        Object parent = Reflect.<Optional<Object>>call(descriptor, "getParent").orElse(root);
        Case template = cases.get(parent);
        // A test that goes on to make rows is one test.
        if (template != null && template.hasBegun) return;
        parents.put(descriptor, parent);
        Case row = template == null ? caseOf(descriptor) : template.nextRow();
        cases.put(descriptor, row);
        boolean isWanted = row.isWanted();
        beneath.put(descriptor, isWanted ? new ArrayList<>(List.of(row)) : List.of());
        if (isWanted && isTest(descriptor)) Tests.collect(List.of(row));
    }

    private void finish(Object descriptor, Object outcome) {
        Throwable thrown =
                Reflect.<Optional<Throwable>>call(outcome, "getThrowable").orElse(null);
        String result =
                switch (Reflect.<Enum<?>>call(outcome, "getStatus").name()) {
                    case "SUCCESSFUL" -> Tests.PASSED;
                    case "ABORTED" -> Tests.SKIPPED;
                    default -> Tests.FAILED;
                };
        Case own = cases.get(descriptor);
        if (own != null && (isTest(descriptor) || !result.equals(Tests.PASSED))) {
            Tests.finish(own, result, thrown);
        } else if (!result.equals(Tests.PASSED)) {
            Tests.finishGroup(beneath.get(descriptor), () -> caseOf(descriptor), result, thrown);
        }
    }
}
