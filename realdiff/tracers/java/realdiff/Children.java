package realdiff;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Has a JVM that a test starts work for that test. */
public final class Children {
    private Children() {}

    /** The JDK starts the command that this returns. */
    public static String[] command(String[] words) {
        Hook.on("run", null, new Object[] {words});
        if (!(Tests.isRunner || Plan.isChild) || !new File(words[0]).getName().equals("java")) return words;
        TestRun test = Strand.current().top.owner();
        // Another JDK may be too old for the agent.
        if (!isThisJdk(words[0])) {
            Tracing.missed("child", words[0], false);
            return words;
        }
        String jar = Plan.agent;
        List<String> traced = new ArrayList<>(List.of(words));
        String served = "-D" + Tests.SERVED_TEST + "=" + (test.id == null ? TestRun.LOADING : test.id);
        traced.addAll(1, List.of("-Xbootclasspath/a:" + jar, "-javaagent:" + jar + "=" + Plan.file, served));
        return traced.toArray(new String[0]);
    }

    private static boolean isThisJdk(String program) {
        String path = program.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
        try {
            for (String folder : path.split(":")) {
                File file = folder.isEmpty() ? new File(program) : new File(folder, program);
                if (file.isFile()) {
                    return file.getCanonicalFile()
                            .equals(new File(System.getProperty("java.home"), "bin/java").getCanonicalFile());
                }
            }
        } catch (IOException error) {
            // The JDK will say so too.
        }
        return false;
    }
}
