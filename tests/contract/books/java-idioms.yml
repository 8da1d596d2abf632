needs: [mvn, javac]
project:
  pom.xml: |
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version>
      <properties><maven.compiler.release>17</maven.compiler.release></properties>
      <dependencies>
        <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.4</version></dependency>
        <dependency><groupId>org.mockito</groupId><artifactId>mockito-core</artifactId><version>5.20.0</version></dependency>
      </dependencies>
      <build><plugins>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
      </plugins></build>
    </project>
layout:
  core:
    file: src/main/java/PKG/Core.java
    head: "package PKG;\nimport java.util.*;\nimport java.util.function.*;\nclass Core {\n"
    tail: "\n}\n"
  app:
    file: src/main/java/PKG/App.java
    head: "package PKG;\nimport java.util.*;\nimport java.util.concurrent.*;\nclass App {\n"
    tail: "\n}\n"
  test:
    file: src/test/java/PKG/AppTest.java
    head: |
      package PKG;
      import static org.junit.jupiter.api.Assertions.*;
      import java.util.*;
      import org.junit.jupiter.api.*;
      import org.junit.jupiter.params.*;
      import org.junit.jupiter.params.provider.*;
      class AppTest {
    tail: "\n}\n"
cases:
  overloads:
    why: Only one of three overloads is edited, and only its caller changes.
    group: thorough
    core: |
      static int rate(int n) { return 1; } static <T extends Number> int rate(T n) { return <<2|3>>; }
      static int rate(String... names) { return 4; }
    app: |
      static int plain() { return Core.rate(1) + Core.rate("a", "b"); }
      static int boxed() { return Core.rate(Long.valueOf(1)); }
    test: |
      @Test void both() { App.plain(); App.boxed(); }
    expected: [rate]
    unexpected: [boxed]
  constructed:
    why: An unedited constructor stores what the edited one of its parent worked out.
    group: thorough
    core: |
      static class Parent { final int size; Parent(int n) { size = n * <<2|3>>; } }
    app: |
      class Child extends Core.Parent { Child(int n) { super(n); } }
    test: |
      @Test void makes() { new App().new Child(5); }
    unexpected: [child]
    shows: ["10 -> 15"]
  refused:
    why: The JDK's constructor throws through `super(...)`, where no probe can see it. The test's next call is still its own.
    group: thorough
    core: &rate |
      static int rate() { return <<2|3>>; }
    app: |
      static class Bag extends ArrayList<String> { Bag(int size) { super(size); } }
      static int cost() { return Core.rate() * 100; }
    test: |
      @Test void goesOn() {
          assertThrows(IllegalArgumentException.class, () -> new App.Bag(-1));
          App.cost();
      }
    unexpected: [cost]
    consequences: []
  initialised:
    why: A field's initialiser is edited, in a class with no constructor.
    group: thorough
    core: |
      static class Limits { int ceiling = <<5|6>>; }
    app: |
      static Object limits() { return new Core.Limits(); }
    test: |
      @Test void makes() { App.limits(); }
    unexpected: [limits]
  lambdas:
    why: An edited lambda is called after its maker has returned.
    group: thorough
    core: |
      static IntUnaryOperator scaler(int by) { return n -> n * by + <<0|1>>; }
      static final Comparator<String> ORDER = (a, b) -> <<a.compareTo(b)|b.compareTo(a)>>;
    app: |
      static int scale(java.util.function.IntUnaryOperator operator) { return operator.applyAsInt(5); }
      static String least() { return Collections.min(List.of("a", "b"), Core.ORDER); }
    test: |
      @Test void applies() { App.scale(Core.scaler(2)); App.least(); }
    unexpected: [least, scale]
  restyled:
    why: A loop becomes a stream, a lambda a comparator's method, and one list another.
    group: thorough
    core: |
      static List<String> upper(List<String> words) {
          <<List<String> found = new ArrayList<>(100); for (String word : words) found.add(word.toUpperCase()); return found;|return words.stream().map(word -> word.toUpperCase()).toList();>>
      }
      static Comparator<String> order() { return <<(a, b) -> a.length() - b.length()|Comparator.comparingInt(String::length)>>; }
    app: |
      static Object shout() { return Core.upper(List.of("a", "b")); }
      static Object shortest() { return Collections.min(List.of("aa", "b"), Core.order()); }
    test: |
      @Test void runs() { App.shout(); App.shortest(); }
    expected: []
  anonymous:
    why: The methods of an enum's constant and of an anonymous class are edited.
    group: thorough
    core: |
      enum Size { BIG { int weight() { return <<2|3>>; } }; int weight() { return 0; } }
      static Supplier<String> namer() {
          return new Supplier<>() {
              public String get() { return "<<old|new>>"; }
          };
      }
    app: |
      static int weigh() { return Core.Size.BIG.weight(); }
      static String name(java.util.function.Supplier<String> namer) { return namer.get(); }
    test: |
      @Test void runs() { App.weigh(); App.name(Core.namer()); }
    unexpected: [name, weigh]
  settled:
    why: A future settles to another value after its maker has returned.
    group: thorough
    core: *rate
    app: |
      static CompletableFuture<Integer> later() {
          Executor delayed = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS);
          return CompletableFuture.supplyAsync(() -> Core.rate() * 100, delayed);
      }
    test: |
      @Test void waits() { App.later().join(); }
    unexpected: [later]
    shows: ["200 -> 300"]
  valued:
    why: Decimals, dates and optionals are shown as people write them.
    group: thorough
    core: *rate
    app: |
      record Due(java.math.BigDecimal amount, Optional<java.time.LocalDate> day) {}
      static Due due() {
          return new Due(new java.math.BigDecimal("1.10").multiply(java.math.BigDecimal.valueOf(Core.rate())),
              Optional.of(java.time.LocalDate.of(2020, 1, Core.rate())));
      }
    test: |
      @Test void runs() { App.due(); }
    unexpected: [due]
    shows: ["BigDecimal(2.20) -> BigDecimal(3.30)", "2020-01-03"]
  prepared:
    why: Only a class's set-up runs the change.
    group: thorough
    core: *rate
    app: &cost |
      static int cost() { return Core.rate() * 100; }
    test: |
      @BeforeAll static void setUp() { App.cost(); }
      @Test void one() {}
      @Nested class Inner { @Test void two() {} }
    unexpected: [cost]
  unprepared:
    why: A class's set-up now fails, and so do its tests.
    group: thorough
    core: *rate
    test: |
      @BeforeAll static void setUp() { assertEquals(2, Core.rate()); }
      @Test void one() {}
      @Disabled @Test void spare() {}
    regressed: [one, spare]
  dynamic:
    why: Each test of a factory is a test.
    group: thorough
    core: *rate
    app: *cost
    test: |
      @TestFactory List<DynamicNode> made() {
          return List.of(DynamicTest.dynamicTest("a", App::cost), DynamicTest.dynamicTest("b", () -> {}),
              DynamicContainer.dynamicContainer("c", List.of(DynamicTest.dynamicTest("d", App::cost))));
      }
    unexpected: [cost]
    test_counts: {cost: 2}
  provided:
    why: The change edits the rows that a test names in a string.
    group: thorough
    core: |
      static int rate() { return <<2|1 + 1>>; }
    app: &cost_of |
      static int cost(int n) { return Core.rate() * n; }
    test: |
      static int[] amounts() { return new int[] {<<5|6>>}; }
      @ParameterizedTest @MethodSource("amounts") void positive(int amount) { assertTrue(App.cost(amount) > 0); }
    expected: []
  tabled:
    why: The change edits what a row expects.
    group: thorough
    core: *rate
    app: *cost_of
    test: |
      @ParameterizedTest @CsvSource({"0, 0", "100, <<200|300>>"})
      void exact(int amount, int total) { assertEquals(total, App.cost(amount)); }
    expected: [cost, rate]
  mocked:
    why: Edited code has an unedited helper give a mock another text.
    group: thorough
    core: |
      static void announce(App.Mailer mailer) { App.send(mailer, "<<hello|goodbye>>"); }
    app: |
      interface Mailer { void post(String text); }
      static void send(Mailer mailer, String text) { mailer.post(text); }
    test: |
      @Test void posts() { Core.announce(org.mockito.Mockito.mock(App.Mailer.class)); }
    unexpected: [send]
  logged:
    why: Logging is no effect, and the order of `Set.of` and the hash in an object's text are no change.
    group: thorough
    core: |
      static Object note() {
          java.util.logging.Logger.getGlobal().info("<<one|two>>");
          return List.of(new ArrayList<>(Set.of("a", "b")), new Object().toString(), new Random().nextBoolean());
      }
    app: |
      static Object noted() { return Core.note(); }
    test: |
      @Test void logs() { App.noted(); }
    expected: []
  spawned:
    why: The change runs only in a JVM that the test starts.
    group: thorough
    core: *rate
    app: |
      static int cost() { return Core.rate() * 100; }
      public static void main(String[] unused) { cost(); }
    test: |
      @Test void starts() throws Exception {
          String java = System.getProperty("java.home") + "/bin/java";
          Process child = new ProcessBuilder(java, "-cp", "target/classes", App.class.getName()).start();
          assertEquals("", new String(child.getErrorStream().readAllBytes()));
          assertEquals(0, child.waitFor());
      }
    unexpected: [cost]
  loaded:
    why: A class's initialiser stores the changed value, and a later test hands it to unedited code.
    group: thorough
    core: *rate
    app: |
      static final int[] TABLE = {Core.rate()};
      static void nothing() {}
      static int lookup() { return TABLE[0] * 100; }
    test: |
      @Test void a() { App.nothing(); }
      @Test void b() { App.lookup(); }
    unexpected: [lookup]
  threaded:
    why: Edited code leaves another value in a ThreadLocal, which unedited code reads.
    group: thorough
    core: |
      static final ThreadLocal<String> USER = ThreadLocal.withInitial(() -> "nobody");
      static void login() { USER.set("<<ann|bob>>"); }
    app: |
      static String user() { return Core.USER.get(); }
    test: |
      @Test void knows() { Core.login(); App.user(); }
    unexpected: [user]
  overflowed:
    why: A stack overflow leaves the tracer as it was.
    group: thorough
    core: *rate
    app: |
      static int deep(int n) { return deep(n + 1) + 1; }
      static int cost() { return Core.rate() * 100; }
    test: |
      @Test void survives() {
          assertThrows(StackOverflowError.class, () -> App.deep(0));
          App.cost();
      }
    unexpected: [cost]
    consequences: []
