package realdiff;

import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Gives the product's methods their probes as they load. It adds no field and no method, so reflection sees nothing.
 */
final class ProductWeaver implements ClassFileTransformer {
    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name == null || redefined != null || !isOurPackage(name)) return null;
        try {
            return weave(loader, name, placeOf(domain), bytes);
        } catch (RuntimeException | LinkageError | StackOverflowError fault) {
            Tracing.missed("unread", name.replace('/', '.') + " could not take probes: " + fault, true);
            return null;
        }
    }

    static boolean isOurPackage(String internalName) {
        return Plan.packages.contains(internalName.substring(0, internalName.lastIndexOf('/') + 1));
    }

    private static String placeOf(ProtectionDomain domain) {
        URL place = domain == null || domain.getCodeSource() == null
                ? null
                : domain.getCodeSource().getLocation();
        // A loader of the tests' own may not say where it found a class.
        if (place == null || !place.getProtocol().equals("file")) return Plan.root;
        return decoded(place.getPath());
    }

    /** The path of a URL as a file's. */
    static String decoded(String path) {
        return URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    private static byte[] weave(ClassLoader loader, String name, String place, byte[] bytes) {
        ClassReader reader = ClassFiles.reader(bytes);
        ClassOutline type = new ClassOutline();
        reader.accept(type, ClassReader.SKIP_FRAMES);
        SourceFile source = SourceFile.find(name.substring(0, name.lastIndexOf('/') + 1) + type.sourceName, place);
        String className = name.replace('/', '.');
        if (!place.startsWith(Plan.trees)) {
            if (source != null && source.isEdited && Tests.isRunner) {
                Tracing.missed("outside", className + " was loaded from " + place, false);
            }
            return null;
        }
        String file = source == null ? Plan.testFileOf(className) : source.path;
        if (source != null) SourceFile.OF_CLASS.put(className, source);
        boolean hasState = !(type.state.isEmpty() || type.isLocal || file.isEmpty());
        if (hasState) Globals.register(loader, className, file, type.state);
        if (source == null && !hasState) return null;
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new Weaving(writer, type, source, tooLarge), ClassReader.EXPAND_FRAMES);
            try {
                return ClassFiles.withVersionOf(bytes, writer.toByteArray());
            } catch (MethodTooLargeException error) {
                if (!tooLarge.add(error.getMethodName() + error.getDescriptor())) throw error;
            }
        }
    }

    private static final class Weaving extends ClassVisitor {
        private final ClassOutline type;
        private final SourceFile source;
        private final Set<String> tooLarge;

        Weaving(ClassWriter writer, ClassOutline type, SourceFile source, Set<String> tooLarge) {
            super(Opcodes.ASM9, writer);
            this.type = type;
            this.source = source;
            this.tooLarge = tooLarge;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, thrown);
            ClassOutline.Method method = type.methods.get(name + descriptor);
            Site site = method.hasCode && type.version >= Opcodes.V1_5 ? siteOf(method, access) : null;
            if (tooLarge.contains(name + descriptor)) {
                Member member = site == null ? Member.INITIALISER : site.member();
                if (!member.isExcluded)
                    Tracing.missed("unread", member.name + " is too large for a probe", member.hasRole);
                return writer;
            }
            if (site != null) writer = new ProbeWriter(writer, site, method, type.version >= Opcodes.V1_6);
            boolean isInitialiser = name.equals("<clinit>") && type.version >= Opcodes.V1_5;
            return site != null || isInitialiser ? new GlobalsWriter(writer, isInitialiser ? type.name : null) : writer;
        }

        private Site siteOf(ClassOutline.Method method, int access) {
            if (source != null && method.name.equals("<clinit>")) {
                return new Site(Member.INITIALISER, type.name, false, false, List.of(), "V");
            }
            boolean isSynthetic = (access & Opcodes.ACC_SYNTHETIC) != 0, isConstructor = method.name.equals("<init>");
            if (source == null || (isSynthetic && !method.name.startsWith("lambda$"))) return null;
            Member member = isSynthetic ? null : source.declared(type, method);
            boolean isLiteral = member == null && (isSynthetic || (type.isLocal && !isConstructor));
            if (isLiteral) member = source.around(type, method);
            if (member == null) return null;
            List<String> names = new ArrayList<>();
            StringBuilder kinds = new StringBuilder();
            int slot = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
            if (slot == 1 && !isConstructor) {
                names.add("this");
                kinds.append('L');
            }
            for (Type parameter : Type.getArgumentTypes(method.descriptor)) {
                names.add(method.variables.getOrDefault(slot, "arg" + names.size()));
                kinds.append(parameter.getDescriptor().charAt(0));
                slot += parameter.getSize();
            }
            kinds.append(Type.getReturnType(method.descriptor).getDescriptor().charAt(0));
            return new Site(member, type.name, isLiteral, isConstructor, names, kinds.toString());
        }
    }
}
