package realdiff;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What must be known of a class before its probes are written. */
final class ClassOutline extends ClassVisitor {
    String name, sourceName, enclosingMethod = "";
    int version;
    /** What the compiler puts before a constructor's parameters: an enum's name and ordinal, or the outer object. */
    int addedParameters;
    /** It is anonymous or local, or lies in such a class. */
    boolean isLocal;

    /** Its static fields, constants aside. */
    final Set<String> state = new HashSet<>();
    /** By name and descriptor. */
    final Map<String, Method> methods = new HashMap<>();

    ClassOutline() {
        super(Opcodes.ASM9);
    }

    static final class Method extends MethodVisitor {
        final String name, descriptor;
        final Map<Integer, String> variables = new HashMap<>();
        int line, locals;
        boolean hasCode;

        Method(String name, String descriptor) {
            super(Opcodes.ASM9);
            this.name = name;
            this.descriptor = descriptor;
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            if (line == 0) line = number;
        }

        @Override
        public void visitLocalVariable(String variable, String type, String signature, Label from, Label to, int slot) {
            variables.putIfAbsent(slot, variable);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            this.locals = locals;
            hasCode = true;
        }
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
        this.version = version & 0xffff;
        this.name = name;
        sourceName = name.substring(name.lastIndexOf('/') + 1).split("\\$", 2)[0] + ".java";
        isLocal = name.matches(".*\\$\\d.*");
        if ((access & Opcodes.ACC_ENUM) != 0) addedParameters = 2;
    }

    @Override
    public void visitSource(String file, String debugging) {
        if (file != null) sourceName = file;
    }

    @Override
    public void visitOuterClass(String owner, String method, String descriptor) {
        if (method != null) enclosingMethod = method;
    }

    @Override
    public void visitInnerClass(String inner, String outer, String simpleName, int access) {
        if (inner.equals(name) && outer != null && (access & Opcodes.ACC_STATIC) == 0) addedParameters = 1;
    }

    @Override
    public FieldVisitor visitField(int access, String field, String descriptor, String signature, Object constant) {
        if ((access & Opcodes.ACC_STATIC) != 0 && constant == null && field.indexOf('$') < 0) state.add(field);
        return null;
    }

    @Override
    public MethodVisitor visitMethod(int access, String method, String descriptor, String signature, String[] thrown) {
        Method found = new Method(method, descriptor);
        methods.put(method + descriptor, found);
        return found;
    }
}
