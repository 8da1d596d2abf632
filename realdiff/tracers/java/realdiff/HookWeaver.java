package realdiff;

import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import realdiff.Hook.Kind;

/**
 * Puts each {@link Hook} in its place. It runs while the JDK's own classes load, so it uses few of them, and no
 * lambda.
 */
final class HookWeaver implements ClassFileTransformer {
    private final Map<String, List<Hook>> byOwner = new HashMap<>();

    static void install() throws UnmodifiableClassException {
        HookWeaver weaver = new HookWeaver();
        for (Hook hook : Hook.listed(Hook.FRAMEWORKS + (Plan.isTracing ? Hook.TRACING : ""))) {
            weaver.byOwner.putIfAbsent(hook.owner(), new ArrayList<>());
            weaver.byOwner.get(hook.owner()).add(hook);
        }
        Agent.instrumentation.addTransformer(weaver, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : Agent.instrumentation.getAllLoadedClasses()) {
            if (weaver.byOwner.containsKey(type.getName().replace('.', '/'))) loaded.add(type);
        }
        if (!loaded.isEmpty()) Agent.instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        List<Hook> hooks = byOwner.get(name);
        if (loader != null) {
            String content = new String(bytes, StandardCharsets.ISO_8859_1);
            for (Hook hook : byOwner.get("*")) {
                if (!content.contains(hook.method().substring(hook.method().indexOf('(')))) continue;
                hooks = hooks == null ? new ArrayList<>() : new ArrayList<>(hooks);
                hooks.add(hook);
            }
        }
        return hooks == null ? null : weave(bytes, hooks);
    }

    private static byte[] weave(byte[] bytes, List<Hook> hooks) {
        ClassReader reader = ClassFiles.reader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        boolean hasStackMaps = reader.readShort(6) >= V1_6;
        ClassVisitor weaving = new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
                for (Hook hook : hooks) {
                    boolean isOpen = hook.kind() != Kind.GATE || (access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC;
                    if (isOpen && (name + type).startsWith(hook.method())) {
                        method = new Placing(method, hook, (access & ACC_STATIC) != 0, type, hasStackMaps);
                    }
                }
                return method;
            }
        };
        reader.accept(weaving, 0);
        return ClassFiles.withVersionOf(bytes, writer.toByteArray());
    }

    private static final class Placing extends MethodVisitor {
        private static final int OWN_STACK = 7;
        private final Hook hook;
        private final boolean isStatic, hasStackMaps;
        private final Type[] parameters;

        Placing(MethodVisitor writer, Hook hook, boolean isStatic, String descriptor, boolean hasStackMaps) {
            super(ASM9, writer);
            this.hook = hook;
            this.isStatic = isStatic;
            this.hasStackMaps = hasStackMaps;
            parameters = Type.getArgumentTypes(descriptor);
        }

        @Override
        public void visitCode() {
            mv.visitCode();
            if (hook.kind() == Kind.ENTRY) {
                report(parameters);
                mv.visitInsn(POP);
            } else if (hook.kind() == Kind.GATE) {
                Label goOn = new Label();
                report(parameters);
                mv.visitJumpInsn(IFEQ, goOn);
                mv.visitInsn(RETURN);
                mv.visitLabel(goOn);
                if (hasStackMaps) mv.visitFrame(F_SAME, 0, null, 0, null);
                // The method may start with a stack map of its own, and two cannot share a place.
                mv.visitInsn(NOP);
            } else if (hook.kind() == Kind.ARGUMENT) {
                mv.visitVarInsn(ALOAD, 0);
                callAgent(Type.getMethodDescriptor(parameters[0], parameters[0]));
                mv.visitVarInsn(ASTORE, 0);
            }
        }

        @Override
        public void visitInsn(int opcode) {
            if (hook.kind() == Kind.EXIT && opcode >= IRETURN && opcode <= RETURN) {
                report(new Type[0]);
                mv.visitInsn(POP);
            }
            mv.visitInsn(opcode);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            if (hook.kind() == Kind.CALL && hook.event().endsWith("." + name)) {
                callAgent(opcode == INVOKESTATIC ? descriptor : "(L" + owner + ";" + descriptor.substring(1));
            } else {
                mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            }
        }

        private void callAgent(String descriptor) {
            String[] target = hook.event().split("\\.");
            mv.visitMethodInsn(INVOKESTATIC, "realdiff/" + target[0], target[1], descriptor, false);
        }

        /** Of the primitives, only an int or a boolean is passed on. */
        private void report(Type[] passed) {
            mv.visitLdcInsn(hook.event());
            if (isStatic) mv.visitInsn(ACONST_NULL);
            else mv.visitVarInsn(ALOAD, 0);
            mv.visitLdcInsn(passed.length);
            mv.visitTypeInsn(ANEWARRAY, "java/lang/Object");
            for (int at = 0, slot = isStatic ? 0 : 1; at < passed.length; slot += passed[at++].getSize()) {
                int sort = passed[at].getSort();
                String box = sort == Type.INT ? "java/lang/Integer" : sort == Type.BOOLEAN ? "java/lang/Boolean" : null;
                if (box == null && sort < Type.ARRAY) continue;
                mv.visitInsn(DUP);
                mv.visitLdcInsn(at);
                mv.visitVarInsn(passed[at].getOpcode(ILOAD), slot);
                if (box != null)
                    mv.visitMethodInsn(INVOKESTATIC, box, "valueOf", "(" + passed[at] + ")L" + box + ";", false);
                mv.visitInsn(AASTORE);
            }
            String descriptor = "(Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Z";
            mv.visitMethodInsn(INVOKESTATIC, "realdiff/Hook", "on", descriptor, false);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            mv.visitMaxs(stack + OWN_STACK, locals);
        }
    }
}
