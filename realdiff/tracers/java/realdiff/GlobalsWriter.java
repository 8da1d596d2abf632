package realdiff;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Has a method tell {@link Globals} before it can change a static field, and an initialiser when it has run. */
final class GlobalsWriter extends MethodVisitor {
    private static final String GLOBALS = "realdiff/Globals";
    /** The class whose initialiser this is, if it is one. */
    private final String initialised;

    GlobalsWriter(MethodVisitor writer, String initialised) {
        super(Opcodes.ASM9, writer);
        this.initialised = initialised;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        if (initialised != null) tell("loading");
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == Opcodes.RETURN && initialised != null) tell("loaded");
        super.visitInsn(opcode);
    }

    private void tell(String event) {
        super.visitLdcInsn(Type.getObjectType(initialised));
        super.visitMethodInsn(Opcodes.INVOKESTATIC, GLOBALS, event, "(Ljava/lang/Class;)V", false);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        boolean isMutable = descriptor.length() > 1 && !descriptor.equals("Ljava/lang/String;");
        boolean mayChange = opcode == Opcodes.PUTSTATIC || (opcode == Opcodes.GETSTATIC && isMutable);
        if (mayChange && initialised == null && name.indexOf('$') < 0 && ProductWeaver.isOurPackage(owner)) {
            // The read initialises the class, as the instruction itself would.
            super.visitFieldInsn(Opcodes.GETSTATIC, owner, name, descriptor);
            super.visitInsn(Type.getType(descriptor).getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
            super.visitLdcInsn(Type.getObjectType(owner));
            super.visitLdcInsn(name);
            super.visitMethodInsn(
                    Opcodes.INVOKESTATIC, GLOBALS, "touch", "(Ljava/lang/Class;Ljava/lang/String;)V", false);
        }
        super.visitFieldInsn(opcode, owner, name, descriptor);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 2, locals);
    }
}
