package realdiff;

import static realdiff.Reflect.call;
import static realdiff.Reflect.callTyped;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** One suite of TestNG. */
final class TestNg implements Frameworks.Run {
    private static final Pattern TOOLS = Pattern.compile("org\\.(testng|gradle|apache\\.maven)\\..*|.*\\$Proxy\\d+");
    private static final Pattern TOOLS_SELECTOR = Pattern.compile(
            "(?s)<method-selector>\\s*<selector-class name=\"org\\.apache\\.maven\\..*?</method-selector>");

    private final Object suite;
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final List<?> runners;
    /** By TestNG's method, in its order. */
    private final Map<Object, Case> cases = new IdentityHashMap<>();

    private final List<Object> methods = new ArrayList<>();
    private final Map<Object, Case> begun = Collections.synchronizedMap(new IdentityHashMap<>());

    TestNg(Object suite) {
        this.suite = suite;
        runners = (List<?>)
                Reflect.UNSAFE.getReference(suite, Reflect.UNSAFE.objectFieldOffset(suite.getClass(), "testRunners"));
        for (Object runner : runners) {
            Object[] found = callTyped(runner, "getAllTestMethods", "()[Lorg/testng/ITestNGMethod;");
            methods.addAll(List.of(found));
        }
        // TestNG finds the methods of a class in no fixed order, and sorts them only to run them.
        methods.sort(java.util.Comparator.comparing(TestNg::nameOf));
        for (Object method : methods)
            cases.put(method, Case.of(classOf(method), call(method, "getMethodName"), false, loader));
    }

    private static String classOf(Object method) {
        return Reflect.<Class<?>>call(call(method, "getTestClass"), "getRealClass")
                .getName();
    }

    private static String nameOf(Object method) {
        return classOf(method) + "." + call(method, "getMethodName");
    }

    /** Each selector is a suite's XML. */
    static void launch(List<String> selectors, Map<String, String> settings, ClassLoader loader)
            throws IOException, ReflectiveOperationException {
        List<String> files = new ArrayList<>();
        for (String xml : selectors)
            files.add(Files.writeString(new File(Trace.newFile(".xml")).toPath(), xml)
                    .toString());
        Object testng = Reflect.type("org.testng.TestNG", loader)
                .getConstructor(boolean.class)
                .newInstance(false);
        call(testng, "setTestSuites", files);
        call(
                testng,
                "setListenerClasses",
                settings.keySet().stream()
                        .map(name -> Reflect.type(name, loader))
                        .toList());
        call(testng, "run");
    }

    @Override
    public void list() {
        String xml = TOOLS_SELECTOR
                .matcher(call(callTyped(suite, "getXmlSuite", "()Lorg/testng/xml/XmlSuite;"), "toXml"))
                .replaceAll("");
        // A suite's children are listed by themselves.
        xml = xml.replaceAll("(?s)<suite-files>.*?</suite-files>|<!DOCTYPE[^>]*>", "");
        Map<String, String> listeners = new HashMap<>();
        for (Object runner : runners) {
            for (Object each : Reflect.<List<?>>callTyped(runner, "getTestListeners", "()Ljava/util/List;")) {
                if (!TOOLS.matcher(each.getClass().getName()).matches())
                    listeners.put(each.getClass().getName(), "");
            }
        }
        Listing.add(
                "testng", suite, Map.of(xml, methods.stream().map(cases::get).toList()), listeners);
    }

    @Override
    public void execute() {
        Set<Object> wanted = withDependencies();
        List<Case> certain = methods.stream()
                .filter(method -> !hasRows(method))
                .map(cases::get)
                .filter(Case::isSelected)
                .toList();
        Tests.collect(certain);
        ClassLoader own = suite.getClass().getClassLoader();
        Class<?>[] roles = List.of("ITestListener", "IConfigurationListener2", "IMethodInterceptor").stream()
                .map(role -> roleOf(role, own))
                .toArray(Class<?>[]::new);
        Object listener = Proxy.newProxyInstance(
                own, roles, (self, method, arguments) -> answer(self, method, arguments, wanted));
        for (Object runner : runners) {
            for (String role : List.of("TestListener", "ConfigurationListener", "MethodInterceptor")) {
                callTyped(runner, "add" + role, "(Lorg/testng/I" + role + ";)V", listener);
            }
        }
        callTyped(suite, "run", "()V");
        Tests.finishGroup(certain, null, Tests.SKIPPED, null);
    }

    private static Class<?> roleOf(String name, ClassLoader loader) {
        try {
            return Class.forName("org.testng." + name, false, loader);
        } catch (ClassNotFoundException error) {
            return Reflect.type("org.testng." + name.replace("2", ""), loader);
        }
    }

    private static boolean hasRows(Object method) {
        Method declared = call(call(method, "getConstructorOrMethod"), "getMethod");
        return declared.getParameterCount() > 0 || Reflect.<Integer>call(method, "getInvocationCount") > 1;
    }

    /** TestNG refuses to run a test without those that it depends on. */
    private Set<Object> withDependencies() {
        List<Object> wanted = new ArrayList<>(methods.stream()
                .filter(method -> cases.get(method).isSelected())
                .toList());
        Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
        found.addAll(wanted);
        for (int position = 0; position < wanted.size(); position++) {
            List<String> names = List.of(Reflect.<String[]>call(wanted.get(position), "getMethodsDependedUpon"));
            List<String> groups = List.of(Reflect.<String[]>call(wanted.get(position), "getGroupsDependedUpon"));
            for (Object other : names.isEmpty() && groups.isEmpty() ? List.of() : methods) {
                String name = call(other, "getMethodName");
                boolean isNeeded =
                        names.stream().anyMatch(each -> name.matches(each.substring(each.lastIndexOf('.') + 1)))
                                || List.of(Reflect.<String[]>call(other, "getGroups")).stream()
                                        .anyMatch(group -> groups.stream().anyMatch(group::matches));
                if (isNeeded && found.add(other)) wanted.add(other);
            }
        }
        return found;
    }

    private Object answer(Object self, Method method, Object[] arguments, Set<Object> wanted) {
        switch (method.getName()) {
            case "equals" -> {
                return self == arguments[0];
            }
            case "hashCode" -> {
                return 0;
            }
            case "toString" -> {
                return "realdiff";
            }
            case "isEnabled" -> {
                return true;
            }
            case "intercept" -> {
                return new ArrayList<>(((List<?>) arguments[0])
                        .stream()
                                .filter(each -> wanted.contains(call(each, "getMethod")))
                                .toList());
            }
            default -> {
                if (arguments != null && arguments.length == 1) hear(method.getName(), arguments[0]);
                return null;
            }
        }
    }

    private void hear(String event, Object outcome) {
        switch (event) {
            case "beforeConfiguration" -> configure(call(outcome, "getMethod"));
            case "onConfigurationFailure" -> Tests.failTearDown(call(outcome, "getThrowable"));
            case "onTestStart" -> begin(outcome);
            case "onTestSuccess", "onTestFailedButWithinSuccessPercentage" -> finish(outcome, Tests.PASSED);
            case "onTestFailure", "onTestFailedWithTimeout" -> finish(outcome, Tests.FAILED);
            case "onTestSkipped" -> finish(outcome, isBroken(outcome) ? Tests.FAILED : Tests.SKIPPED);
            default -> {}
        }
    }

    /** TestNG also skips a test whose set-up or data provider failed. */
    private static boolean isBroken(Object outcome) {
        Throwable thrown = call(outcome, "getThrowable");
        for (Class<?> type = thrown == null ? null : thrown.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.testng.SkipException")) return false;
        }
        boolean isRetried = Reflect.slot(outcome.getClass(), "m_wasRetried") != null
                && Reflect.<Boolean>field(outcome, "m_wasRetried");
        return thrown != null && thrown.getClass() != Throwable.class && !isRetried;
    }

    private void configure(Object method) {
        for (String scope : List.of("Method", "Class", "Test", "Groups")) {
            if (Reflect.<Boolean>call(method, "isBefore" + scope + "Configuration")) {
                String className = classOf(method);
                Object near = methods.stream()
                        .filter(each -> classOf(each).equals(className))
                        .findFirst()
                        .orElse(null);
                if (near != null) Tests.prepare(cases.get(near));
            }
        }
    }

    private Case begin(Object outcome) {
        Object method = call(outcome, "getMethod");
        Case known = caseOf(method);
        Case own = hasRows(method) || known.hasBegun ? known.nextRow() : known;
        begun.put(outcome, own);
        Tests.begin(own);
        return own;
    }

    /** A method that runs several times, or in a pool, is a copy. */
    private Case caseOf(Object method) {
        if (cases.containsKey(method)) return cases.get(method);
        return cases.get(methods.stream()
                .filter(each -> nameOf(each).equals(nameOf(method)))
                .findFirst()
                .orElseThrow());
    }

    private void finish(Object outcome, String result) {
        Case own = begun.containsKey(outcome)
                ? begun.get(outcome)
                : Tests.isInsideTest() ? Strand.current().own.known : begin(outcome);
        begun.remove(outcome);
        Tests.finish(own, result, call(outcome, "getThrowable"));
    }
}
