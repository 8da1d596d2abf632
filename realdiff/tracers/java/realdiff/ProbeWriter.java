package realdiff;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes one method's probe. It has no branch, so the method's own stack maps only gain a variable:
 *
 * <pre>
 * Frame frame = Frame.enter(7).with(this).with(n).start();
 * try { ... Frame.leave(result, frame); return result; } catch (Throwable e) { Frame.fail(e, frame); throw e; }
 * </pre>
 */
final class ProbeWriter extends MethodVisitor {
    private static final String FRAME = "realdiff/Frame",
            FRAME_TYPE = "Lrealdiff/Frame;",
            OBJECT = "Ljava/lang/Object;";
    private static final int OWN_STACK = 4;

    private final Site site;
    private final int variable;
    private final boolean hasStackMaps;
    private final Label start = new Label(), beforeSuper = new Label(), afterSuper = new Label();
    private boolean awaitsSuper;
    /** The objects that a constructor has made, and not yet initialised, on its way to `super(...)`. */
    private int unfinishedObjects;

    ProbeWriter(MethodVisitor writer, Site site, ClassOutline.Method method, boolean hasStackMaps) {
        super(ASM9, writer);
        this.site = site;
        this.hasStackMaps = hasStackMaps;
        variable = method.locals;
        awaitsSuper = site.isConstructor();
    }

    /** The type that a probe passes for a value of this kind. */
    private static Type passed(char kind) {
        if ("ZCBS".indexOf(kind) >= 0) return Type.INT_TYPE;
        return Type.getType(kind == 'L' || kind == '[' ? OBJECT : String.valueOf(kind));
    }

    @Override
    public void visitCode() {
        mv.visitCode();
        mv.visitLdcInsn(Site.register(site));
        mv.visitMethodInsn(INVOKESTATIC, FRAME, "enter", "(I)" + FRAME_TYPE, false);
        int slot = site.isConstructor() ? 1 : 0;
        for (int position = 0; position < site.names().size(); position++) {
            Type type = passed(site.kinds().charAt(position));
            mv.visitVarInsn(type.getOpcode(ILOAD), slot);
            mv.visitMethodInsn(INVOKEVIRTUAL, FRAME, "with", "(" + type + ")" + FRAME_TYPE, false);
            slot += type.getSize();
        }
        mv.visitMethodInsn(INVOKEVIRTUAL, FRAME, "start", "()" + FRAME_TYPE, false);
        mv.visitVarInsn(ASTORE, variable);
        mv.visitLabel(start);
    }

    @Override
    public void visitFrame(int kind, int localCount, Object[] locals, int stackCount, Object[] stack) {
        Object[] extended = withProbe(Arrays.asList(locals).subList(0, localCount));
        mv.visitFrame(kind, extended.length, extended, stackCount, stack);
    }

    private Object[] withProbe(List<Object> locals) {
        List<Object> extended = new ArrayList<>(locals);
        int slots = 0;
        for (Object each : locals) slots += each == LONG || each == DOUBLE ? 2 : 1;
        for (; slots < variable; slots++) extended.add(TOP);
        extended.add(FRAME);
        return extended.toArray();
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == NEW) unfinishedObjects++;
        mv.visitTypeInsn(opcode, type);
    }

    /** The verifier lets no handler cover `super(...)` itself, so the frame is told whom it waits for. */
    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        boolean isSuper = awaitsSuper && name.equals("<init>") && unfinishedObjects-- == 0;
        if (isSuper && !owner.equals("java/lang/Object")) {
            mv.visitLdcInsn(owner);
            tell("delegate", "Ljava/lang/String;");
        }
        if (isSuper) mv.visitLabel(beforeSuper);
        mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (isSuper) {
            awaitsSuper = false;
            mv.visitLabel(afterSuper);
            mv.visitVarInsn(ALOAD, 0);
            tell("made", OBJECT);
        }
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == RETURN) {
            tell("leave", "");
        } else if (opcode >= IRETURN && opcode <= ARETURN) {
            Type type = passed(site.kinds().charAt(site.names().size()));
            mv.visitInsn(type.getSize() == 2 ? DUP2 : DUP);
            tell("leave", type.getDescriptor());
        }
        mv.visitInsn(opcode);
    }

    private void tell(String event, String argument) {
        mv.visitVarInsn(ALOAD, variable);
        mv.visitMethodInsn(INVOKESTATIC, FRAME, event, "(" + argument + FRAME_TYPE + ")V", false);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        Label end = new Label();
        mv.visitLabel(end);
        if (site.isConstructor()) handle(start, awaitsSuper ? end : beforeSuper, List.of(UNINITIALIZED_THIS));
        if (!awaitsSuper) handle(site.isConstructor() ? afterSuper : start, end, List.of());
        mv.visitMaxs(stack + OWN_STACK, variable + 1);
    }

    /** It comes after the method's own handlers, so it sees only what escapes. */
    private void handle(Label from, Label to, List<Object> locals) {
        Label handler = new Label();
        mv.visitTryCatchBlock(from, to, handler, null);
        mv.visitLabel(handler);
        Object[] extended = withProbe(locals);
        if (hasStackMaps) mv.visitFrame(F_NEW, extended.length, extended, 1, new Object[] {"java/lang/Throwable"});
        mv.visitInsn(DUP);
        tell("fail", "Ljava/lang/Throwable;");
        mv.visitInsn(ATHROW);
    }
}
