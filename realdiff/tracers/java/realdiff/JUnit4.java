package realdiff;

import static org.objectweb.asm.Opcodes.*;
import static realdiff.Reflect.call;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** A runner of JUnit 4, which also runs the tests of JUnit 3. */
final class JUnit4 implements Frameworks.Run {
    private static final String FILTER = "org/junit/runner/manipulation/Filter";
    private static final Map<ClassLoader, Class<?>> FILTERS = new HashMap<>();
    private static volatile JUnit4 running;

    private final Object runner, notifier, root;
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
    /** By description, of which several may be equal: the selected cases at or beneath it. */
    private final Map<Object, List<Case>> beneath = new HashMap<>();

    private final Map<Object, Case> begun = new HashMap<>();

    JUnit4(Object runner, Object notifier) {
        this.runner = runner;
        this.notifier = notifier;
        root = call(runner, "getDescription");
    }

    static void launch(List<String> selectors, ClassLoader loader) throws ReflectiveOperationException {
        Class<?>[] classes =
                selectors.stream().map(name -> Reflect.type(name, loader)).toArray(Class<?>[]::new);
        call(Reflect.type("org.junit.runner.JUnitCore", loader).getConstructor().newInstance(), "run", (Object)
                classes);
    }

    private static List<?> childrenOf(Object description) {
        return call(description, "getChildren");
    }

    private List<Case> survey(Object description) {
        List<Case> found = new ArrayList<>();
        for (Object child : childrenOf(description)) found.addAll(survey(child));
        if (childrenOf(description).isEmpty()) {
            Case own = caseOf(description);
            if (own.isSelected()) found.add(own);
        }
        beneath.computeIfAbsent(description, unused -> new ArrayList<>()).addAll(found);
        return found;
    }

    private Case caseOf(Object description) {
        String method = call(description, "getMethodName");
        String name = method == null ? "(class)" : method.split("\\[", 2)[0];
        return Case.of(call(description, "getClassName"), name, method != null && method.contains("["), loader);
    }

    @Override
    public void list() {
        survey(root);
        Map<String, List<Case>> entries = new LinkedHashMap<>();
        addEntries(root, entries);
        Listing.add("junit", runner, entries, Map.of());
    }

    /** A build tool may have put the classes in a suite of its own, which has no class. */
    private void addEntries(Object description, Map<String, List<Case>> entries) {
        String name = call(description, "getClassName");
        try {
            entries.put(Class.forName(name, false, loader).getName(), beneath.get(description));
        } catch (ClassNotFoundException error) {
            for (Object child : childrenOf(description)) addEntries(child, entries);
        }
    }

    @Override
    public void execute() {
        List<Case> wanted = survey(root);
        Tests.collect(wanted);
        if (wanted.isEmpty()) return;
        boolean leavesOut = beneath.values().stream().anyMatch(List::isEmpty);
        ClassLoader junit = root.getClass().getClassLoader();
        if (leavesOut
                && Reflect.type("org.junit.runner.manipulation.Filterable", junit)
                        .isInstance(runner)) {
            call(runner, "filter", filter(junit, description -> !beneath.getOrDefault(description, wanted)
                    .isEmpty()));
        }
        running = this;
        try {
            Tests.prepare(wanted.get(0));
            call(runner, "run", notifier);
        } finally {
            running = null;
        }
        // A runner need not report a test that it does not run.
        Tests.finishGroup(wanted, null, Tests.SKIPPED, null);
    }

    /** A runner is about to set up its class, or one of its tests. */
    static void prepare(Object inner) {
        JUnit4 run = running;
        if (run == null || Tests.isInsideTest()) return;
        // The tests of a class share their file, which is all that a set-up needs to know.
        Case next = run.waiting(call(inner, "getDescription"));
        if (next != null) Tests.prepare(next);
    }

    private synchronized Case waiting(Object description) {
        return beneath.getOrDefault(description, List.of()).stream()
                .filter(each -> !each.hasBegun)
                .findFirst()
                .orElse(null);
    }

    static void hear(String event, Object subject) {
        JUnit4 run = running;
        if (run == null) return;
        boolean isFailure = event.equals("fireTestFailure");
        if (isFailure || event.equals("fireTestAssumptionFailed")) {
            run.fail(
                    call(subject, "getDescription"),
                    isFailure ? Tests.FAILED : Tests.SKIPPED,
                    call(subject, "getException"));
        } else {
            run.progress(event, subject);
        }
    }

    private synchronized void progress(String event, Object description) {
        if (event.equals("fireTestFinished")) {
            Case finished = begun.remove(description);
            if (finished != null) Tests.finish(finished, Tests.PASSED, null);
        } else if (Tests.isInsideTest()) {
            return;
        } else if (event.equals("fireTestIgnored")) {
            Tests.finishGroup(beneath.getOrDefault(description, List.of()), null, Tests.SKIPPED, null);
        } else {
            // Some runners make up their tests as they go.
            Case next = beneath.containsKey(description) ? waiting(description) : caseOf(description);
            if (next == null || next.isSkipped()) return;
            begun.put(description, next);
            Tests.begin(next);
        }
    }

    private synchronized void fail(Object description, String result, Throwable thrown) {
        List<Case> wanted = beneath.getOrDefault(description, List.of());
        if (begun.containsKey(description)) Tests.finish(begun.get(description), result, thrown);
        else if (!wanted.isEmpty()) Tests.finishGroup(wanted, () -> caseOf(description), result, thrown);
    }

    /** `Filter` is a class, so no proxy can stand for it. */
    private static Object filter(ClassLoader junit, Predicate<Object> runs) {
        Class<?> type = FILTERS.computeIfAbsent(junit, unused -> {
            byte[] bytes = filterClass();
            return Reflect.UNSAFE.defineClass(null, bytes, 0, bytes.length, junit, null);
        });
        try {
            Object filter = Reflect.UNSAFE.allocateInstance(type);
            Reflect.slot(type, "runs").write(filter, runs);
            return filter;
        } catch (InstantiationException error) {
            throw Reflect.sneak(error);
        }
    }

    private static byte[] filterClass() {
        String name = "realdiff/selection/Selected", predicate = "java/util/function/Predicate";
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC, name, null, FILTER, null);
        writer.visitField(ACC_PRIVATE, "runs", "L" + predicate + ";", null, null);
        MethodVisitor method =
                writer.visitMethod(ACC_PUBLIC, "shouldRun", "(Lorg/junit/runner/Description;)Z", null, null);
        method.visitVarInsn(ALOAD, 0);
        method.visitFieldInsn(GETFIELD, name, "runs", "L" + predicate + ";");
        method.visitVarInsn(ALOAD, 1);
        method.visitMethodInsn(INVOKEINTERFACE, predicate, "test", "(Ljava/lang/Object;)Z", true);
        method.visitInsn(IRETURN);
        method.visitMaxs(0, 0);
        method = writer.visitMethod(ACC_PUBLIC, "describe", "()Ljava/lang/String;", null, null);
        method.visitLdcInsn("realdiff's selection");
        method.visitInsn(ARETURN);
        method.visitMaxs(0, 0);
        return writer.toByteArray();
    }
}
