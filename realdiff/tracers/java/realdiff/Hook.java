package realdiff;

import java.util.ArrayList;
import java.util.List;

/**
 * A place in the JDK or in a test framework that reports an event.
 *
 * @param owner the class, or `*` for whichever has the method
 * @param method its name, and the start of its descriptor
 */
public record Hook(Kind kind, String event, String owner, String method) {
    enum Kind {
        /** Reports the receiver and the arguments. */
        ENTRY,
        /** The same, and the method returns at once if it is told to. */
        GATE,
        /** Reports the receiver on returning. */
        EXIT,
        /** Calls the agent's static method `event` in place of the method of that name. */
        CALL,
        /** Has that method replace the first argument. */
        ARGUMENT
    }

    /** What Surefire puts in the place of System.out. */
    private static final String SUREFIRE =
            "org/apache/maven/surefire/api/report/ConsoleOutputCapture$ForwardingPrintStream";

    static final String FRAMEWORKS =
            """
            GATE platform * execute(Lorg/junit/platform/engine/ExecutionRequest;)V
            GATE node org/junit/platform/engine/support/hierarchical/NodeTestTask execute()V
            GATE junit * run(Lorg/junit/runner/notification/RunNotifier;)V
            ENTRY runChild org/junit/runners/BlockJUnit4ClassRunner runChild(Lorg/junit/runners/model/FrameworkMethod;
            ENTRY fireTestStarted org/junit/runner/notification/RunNotifier fireTestStarted(
            ENTRY fireTestFinished org/junit/runner/notification/RunNotifier fireTestFinished(
            ENTRY fireTestIgnored org/junit/runner/notification/RunNotifier fireTestIgnored(
            ENTRY fireTestFailure org/junit/runner/notification/RunNotifier fireTestFailure(
            ENTRY fireTestAssumptionFailed org/junit/runner/notification/RunNotifier fireTestAssumptionFailed(
            GATE testng org/testng/SuiteRunner run()V
            """;
    static final String TRACING =
            """
            ENTRY submit java/util/concurrent/ThreadPoolExecutor execute(
            ENTRY submit java/util/concurrent/ScheduledThreadPoolExecutor delayedExecute(
            CALL Strand.run java/util/concurrent/ThreadPoolExecutor runWorker(
            EXIT fork java/util/concurrent/ForkJoinTask <init>(
            ENTRY enterTask java/util/concurrent/ForkJoinTask doExec(
            EXIT leaveTask java/util/concurrent/ForkJoinTask doExec(
            CALL Chance.nanoTime java/util/Random <init>()
            ARGUMENT Children.command java/lang/ProcessImpl start([Ljava/lang/String;
            ENTRY print java/io/PrintStream write(I)
            ENTRY print java/io/PrintStream write([BII)
            ENTRY print SUREFIRE write([BII)
            ENTRY print SUREFIRE print(Ljava/lang/String;)
            ENTRY printLine SUREFIRE println(Ljava/lang/String;)
            ENTRY read java/io/FileInputStream open(
            ENTRY access java/io/RandomAccessFile open(
            ENTRY write java/io/RandomAccessFile write(
            ENTRY create java/io/FileOutputStream open(
            ENTRY write java/io/FileOutputStream write(
            ENTRY channel sun/nio/fs/UnixFileSystemProvider newByteChannel(
            ENTRY channel sun/nio/fs/UnixFileSystemProvider newFileChannel(
            ENTRY write sun/nio/ch/FileChannelImpl write(Ljava/nio/ByteBuffer;
            ENTRY send java/net/Socket$SocketOutputStream write([BII)
            ENTRY resource java/net/URL openConnection()
            ENTRY list java/io/File normalizedList(
            ENTRY list java/nio/file/Files newDirectoryStream(
            ENTRY delete java/io/File delete(
            ENTRY delete java/nio/file/Files delete(
            ENTRY delete java/nio/file/Files deleteIfExists(
            ENTRY move java/io/File renameTo(
            ENTRY move java/nio/file/Files move(
            ENTRY copy java/nio/file/Files copy(Ljava/nio/file/Path;Ljava/nio/file/Path;
            ENTRY setProperty java/lang/System setProperty(
            ENTRY mock org/mockito/internal/handler/MockHandlerImpl handle(
            """;

    static List<Hook> listed(String table) {
        List<Hook> hooks = new ArrayList<>();
        for (String row : table.replace("SUREFIRE", SUREFIRE).split("\n")) {
            String[] cells = row.split(" ");
            hooks.add(new Hook(Kind.valueOf(cells[0]), cells[1], cells[2], cells[3]));
        }
        return hooks;
    }

    /** True if a gate's method is to return at once. */
    public static boolean on(String event, Object self, Object[] arguments) {
        switch (event) {
            case "platform", "junit", "testng" -> {
                return Frameworks.intercept(event, self, arguments);
            }
            case "node" -> {
                return Platform.enterNode(Reflect.field(self, "testDescriptor"));
            }
            case "runChild" -> JUnit4.prepare(self);
            case "submit" -> Strand.noteOrigin(arguments[0]);
            case "fork" -> Strand.noteOrigin(self);
            case "enterTask" -> Strand.enterTask(self);
            case "leaveTask" -> Strand.leaveTask();
            default -> {
                if (event.startsWith("fire")) JUnit4.hear(event, arguments[0]);
                else if (!Strand.current().isBusy) World.hear(event, self, arguments);
            }
        }
        return false;
    }
}
