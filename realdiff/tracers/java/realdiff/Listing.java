package realdiff;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;

/** Writes down how the build tool started a JVM, and which tests it gave it. languages/java/listing.py reads that. */
final class Listing {
    private static Map<Object, Object> startingProperties;
    private static String file;

    private Listing() {}

    static void rememberStart() {
        startingProperties = new HashMap<>(System.getProperties());
    }

    /** `entries` has the tests behind each selector. `framework` is any object of the framework's. */
    static void add(String name, Object framework, Map<String, List<Case>> entries, Map<String, String> settings) {
        List<Object> described = new ArrayList<>();
        entries.forEach((selector, cases) -> {
            Set<String> files = new LinkedHashSet<>(), tests = new LinkedHashSet<>();
            for (Case each : cases) {
                files.add(each.file);
                tests.add(each.key);
            }
            if (!cases.isEmpty()) described.add(Map.of("selector", selector, "files", files, "tests", tests));
        });
        if (described.isEmpty()) return;
        write(Map.of("framework", name, "entries", described, "settings", settings, "jvm", jvm(framework.getClass())));
    }

    static void fail(Throwable fault) {
        write(Map.of("fault", fault.toString()));
    }

    private static synchronized void write(Map<String, Object> line) {
        if (file == null) file = Trace.newFile(".listing");
        try (FileOutputStream stream = new FileOutputStream(file, true)) {
            stream.write(Json.write(new StringBuilder(), line)
                    .append('\n')
                    .toString()
                    .getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw Reflect.sneak(error);
        }
    }

    private static Map<String, Object> jvm(Class<?> framework) {
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            String value = System.getProperty(name);
            if (!value.equals(startingProperties.get(name))) properties.put(name, value);
        }
        return Map.of(
                "home", startingProperties.get("java.home"),
                "folder", startingProperties.get("user.dir"),
                "command", startingProperties.getOrDefault("sun.java.command", ""),
                "options", List.of(jdk.internal.misc.VM.getRuntimeArguments()),
                "classPath", classPath(framework),
                "properties", properties,
                "variables", System.getenv(),
                "assertions", framework.desiredAssertionStatus());
    }

    /** A build tool may hide the class path in a manifest, or load the tests and the launcher by loaders of its own. */
    private static Set<String> classPath(Class<?> framework) {
        Set<String> found = new LinkedHashSet<>();
        String[] given = ((String) startingProperties.get("java.class.path")).split(File.pathSeparator);
        for (String entry : given) {
            if (!entry.isEmpty()) found.add(new File(entry).getAbsolutePath());
        }
        if (given.length == 1 && given[0].endsWith(".jar")) found.addAll(manifestPath(new File(given[0])));
        List<ClassLoader> loaders = new ArrayList<>();
        for (ClassLoader each = Thread.currentThread().getContextClassLoader(); each != null; each = each.getParent()) {
            loaders.add(0, each);
        }
        for (ClassLoader loader : loaders) {
            for (URL entry : loader instanceof URLClassLoader known ? known.getURLs() : new URL[0]) add(found, entry);
        }
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).forEach(frame -> {
            Class<?> type = frame.getDeclaringClass();
            CodeSource source = type.getProtectionDomain().getCodeSource();
            boolean isLauncher =
                    type.getName().startsWith("org.junit.") && !type.getModule().isNamed();
            if (isLauncher && source != null) add(found, source.getLocation());
        });
        return found;
    }

    private static void add(Set<String> found, URL entry) {
        if (entry.getProtocol().equals("file")) found.add(new File(ProductWeaver.decoded(entry.getPath())).getPath());
    }

    private static List<String> manifestPath(File jar) {
        List<String> found = new ArrayList<>();
        try (JarFile opened = new JarFile(jar)) {
            String entries = opened.getManifest() == null
                    ? null
                    : opened.getManifest().getMainAttributes().getValue("Class-Path");
            for (String entry : entries == null ? new String[0] : entries.trim().split(" +")) {
                found.add(new File(jar.toURI().resolve(URI.create(entry)).getPath()).getPath());
            }
        } catch (IOException error) {
            throw Reflect.sneak(error);
        }
        return found;
    }
}
