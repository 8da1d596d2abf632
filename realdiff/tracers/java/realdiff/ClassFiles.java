package realdiff;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** Lets ASM work on class files newer than itself. Their version grows with each JDK, and their format rarely. */
final class ClassFiles {
    private static final int VERSION_OFFSET = 7;

    private ClassFiles() {}

    static ClassReader reader(byte[] original) {
        byte[] bytes = original.clone();
        bytes[VERSION_OFFSET] = (byte) Math.min(bytes[VERSION_OFFSET] & 0xff, Opcodes.V17);
        return new ClassReader(bytes);
    }

    static byte[] withVersionOf(byte[] original, byte[] woven) {
        woven[VERSION_OFFSET] = original[VERSION_OFFSET];
        return woven;
    }
}
