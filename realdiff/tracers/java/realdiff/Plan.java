package realdiff;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What languages/java/planning.py writes: a line of settings, and then a line for each file of the product. */
final class Plan {
    static String file, agent, root, trees, output;
    /** Listing: the tests are only written down, with the JVM that was to run them. */
    static boolean isListing, isTracing, isRecording;

    /** A test started this JVM. */
    static boolean isChild;

    static boolean wantsReach, wantsState, isExhaustive, isWide;
    static long seed, pool, buildSeconds;
    static Set<String> files, testData, wideFiles, packages, skip, skipFiles, brief;
    /** Null stands for all tests. */
    static Set<String> only, record;
    /** By `file::Type`. */
    static Map<String, List<String>> oneSidedFields;
    /** By the name of a top-level class. */
    static Map<String, List<String>> testFiles;
    /** The source files behind each name on the class path. */
    static Map<String, List<String>> resources;
    /** Null unless realdiff started this JVM itself. */
    static Map<String, Object> launch;
    /** Still encoded, by package and file name: a run uses few of a large product's files. */
    static final Map<String, String> sources = new HashMap<>();

    private Plan() {}

    /** False in a stray process that outlived its run. */
    static boolean read(String path) throws IOException {
        if (!new File(path).isFile()) return false;
        String[] lines;
        try (FileInputStream stream = new FileInputStream(path)) {
            lines = new String(stream.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        }
        for (int number = 1; number < lines.length; number++) {
            String[] parts = lines[number].split("\t", 2);
            sources.put(parts[0], parts[1]);
        }
        file = path;
        take(Json.parse(lines[0]));
        return true;
    }

    private static void take(Map<String, Object> given) {
        String mode = Json.get(given, "mode", "");
        isChild = System.getProperty(Tests.SERVED_TEST) != null;
        isListing = mode.equals("list");
        isRecording = mode.equals("record");
        isTracing = isRecording || mode.equals("survey");
        agent = Json.get(given, "agent", "");
        root = Json.get(given, "root", "");
        trees = Json.get(given, "trees", root);
        output = Json.get(given, "output", "");
        wantsReach = Json.get(given, "reach", false);
        wantsState = wantsReach || Json.get(given, "state", false);
        isExhaustive = Json.get(given, "exhaustive", false);
        isWide = isExhaustive || Json.get(given, "wide", false);
        seed = Json.get(given, "seed", 0L);
        pool = Json.get(given, "pool", 0L);
        buildSeconds = Json.get(given, "buildSeconds", 0L);
        files = set(given, "files");
        testData = set(given, "testData");
        wideFiles = set(given, "wideFiles");
        packages = set(given, "packages");
        skip = set(given, "skip");
        skipFiles = set(given, "skipFiles");
        brief = set(given, "brief");
        only = given.get("only") == null ? null : set(given, "only");
        record = given.get("record") == null ? null : set(given, "record");
        oneSidedFields = Json.get(given, "fields", Map.of());
        testFiles = Json.get(given, "testFiles", Map.of());
        resources = Json.get(given, "resources", Map.of());
        launch = Json.get(given, "launch", null);
    }

    private static Set<String> set(Map<String, Object> given, String key) {
        return new HashSet<>(Json.<List<String>>get(given, key, List.of()));
    }

    /** Empty for a class that is not the tests'. */
    static String testFileOf(String className) {
        List<String> candidates = testFiles.get(className.split("\\$", 2)[0]);
        return candidates == null ? "" : nearest(candidates, System.getProperty("user.dir") + "/");
    }

    /** Two modules may each have a class of one name. */
    static String nearest(List<String> candidates, String place) {
        String best = "";
        int longest = -1;
        for (String candidate : candidates) {
            String path = root + "/" + candidate;
            int shared = 0;
            while (shared < Math.min(path.length(), place.length()) && path.charAt(shared) == place.charAt(shared)) {
                shared++;
            }
            if (shared > longest) best = candidate;
            longest = Math.max(longest, shared);
        }
        return best;
    }
}
