needs: [mvn, javac]
project:
  pom.xml: |
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version>
      <properties><maven.compiler.release>17</maven.compiler.release></properties>
      <dependencies>
        <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.4</version></dependency>
      </dependencies>
      <build><plugins>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
      </plugins></build>
    </project>
layout:
  core: {file: src/main/java/PKG/Core.java, head: "package PKG;\nimport java.util.*;\nclass Core {\n", tail: "\n}\n"}
  app: {file: src/main/java/PKG/App.java, head: "package PKG;\nimport java.util.*;\nclass App {\n", tail: "\n}\n"}
  test:
    file: src/test/java/PKG/AppTest.java
    head: |
      package PKG;
      import static org.junit.jupiter.api.Assertions.*;
      import org.junit.jupiter.api.*;
      class AppTest {
    tail: "\n}\n"
cases:
  returned:
    core: &rate |
      static int rate() { return <<2|3>>; }
    app: |
      static int cost() { return Core.rate() * 100; }
      static int bill() { return cost() + 1; }
    test: |
      @Test void positive() { assertTrue(App.bill() > 0); }
      @Test void bounded() { assertTrue(App.bill() < 1000); }
  absorbed:
    core: *rate
    app: |
      static boolean cost() { return Core.rate() > 0; }
    test: &costs |
      @Test void costs() { App.cost(); }
  refactored:
    core: |
      static int rate() { return <<App.twice(2)|half() + half()>>; }
      <<|static int half() { return App.twice(1); }>>
    app: |
      static int twice(int n) { return n * 2; }
      static int cost() { return Core.rate() * 100; }
    test: *costs
  commented:
    core: |
      <<static int rate() { return 2; }|/** For each item. */
      static int rate() {
          return 2; // so far
      }>>
    app: &cost |
      static int cost() { return Core.rate() * 100; }
    test: *costs
  mutated:
    core: |
      static class Cart {
          private int weight;
          void put(int grams) { weight <<+=|=>> grams; }
      }
    app: |
      static void fill(Core.Cart cart) {
          cart.put(250);
          cart.put(400);
      }
    test: |
      @Test void fills() { App.fill(new Core.Cart()); }
  failure:
    core: |
      static void check(int n) { throw new IllegalArgumentException("too <<small|low>>"); }
    app: |
      static void order(int n) { Core.check(n); }
    test: |
      @Test void refuses() { assertThrows(RuntimeException.class, () -> App.order(0)); }
  collections:
    core: |
      static Map<String, Integer> stock() {
          Map<String, Integer> counts = new HashMap<>(Map.of("tea", <<5|7>>));
          for (String item : "a b c d e f g h i".split(" ")) counts.put(item, 1);
          return counts;
      }
    app: |
      static List<Object> shelf() { return List.of(Core.stock()); }
    test: |
      @Test void lists() { App.shelf(); }
  cyclic:
    core: |
      static int size() { return <<1|2>>; }
    app: |
      static class Link { int size; Link next; }
      static Link ring() {
          Link link = new Link();
          link.size = Core.size();
          return link.next = link;
      }
    test: |
      @Test void links() { App.ring(); }
  noisy:
    core: |
      static int fee() { return <<311|422>>; }
    app: &receipt |
      record Slip(UUID id, double luck, java.time.Instant at, int due) {}
      static Slip receipt() { return new Slip(UUID.randomUUID(), Math.random(), java.time.Instant.now(), 1000 + Core.fee()); }
    test: &receipts |
      @Test void prints() { App.receipt(); }
  random:
    core: |
      static int fee() { return <<311|300 + 11>>; }
    app: *receipt
    test: *receipts
  secret:
    core: |
      static String lookup() { return "violet-" + "<<marmot-71|walrus-38>>"; }
    app: |
      static Map<String, String> headers() { return Map.of("api_token", Core.lookup()); }
    test: |
      @Test void sends() { App.headers(); }
  concurrent:
    core: *rate
    app: &cost_of |
      static int cost(Object item) { return Core.rate() * 100; }
    test: |
      @Test void races() throws Exception {
          var pool = java.util.concurrent.Executors.newFixedThreadPool(3);
          pool.invokeAll(java.util.List.of(() -> App.cost(1), () -> App.cost(2), () -> App.cost(3)));
          pool.shutdown();
      }
  polite:
    core: *rate
    app: *cost_of
    test: |
      static class Touchy extends java.util.ArrayList<Object> {
          int reads;
          public int getReads() { return ++reads; }
          @Override public String toString() { return "" + ++reads; }
          @Override public int hashCode() { return ++reads; }
          @Override public int size() { return ++reads; }
          @Override public java.util.Iterator<Object> iterator() { reads++; return super.iterator(); }
      }
      @Test void untouched() {
          Touchy touchy = new Touchy();
          App.cost(touchy);
          App.cost(java.util.Collections.unmodifiableList(touchy));
          assertEquals(0, touchy.reads);
      }
  printed:
    core: |
      static void greet() { System.out.println("<<hello|goodbye>>"); }
    test: |
      @Test void greets() { Core.greet(); }
  saved:
    core: |
      static void archive(java.nio.file.Path path) throws Exception { App.save(path, "<<full|part>>"); }
    app: |
      static void save(java.nio.file.Path path, String text) throws Exception { java.nio.file.Files.writeString(path, text); }
    test: |
      @Test void archives(@org.junit.jupiter.api.io.TempDir java.nio.file.Path folder) throws Exception {
          Core.archive(folder.resolve("a.txt"));
      }
  widened:
    core: |
      record Item(int price<<|, int stock>>) {}
      static Item make() { return new Item(5<<|, 1>>); }
    app: |
      static Object wrap() { return Core.make(); }
    test: |
      @Test void wraps() { App.wrap(); }
  moved:
    core: |
      <<static int rate() { return 2; }|>>
    files:
      <<|src/main/java/PKG/Rates.java>>: |
        package PKG;
        class Rates { static int rate() { return 2; } }
    app: |
      static int cost() { return <<Core|Rates>>.rate() * 100; }
    test: *costs
  pinned:
    core: *rate
    app: *cost
    test: |
      @Test void exact() { assertEquals(<<200|300>>, App.cost()); }
  reparameterised:
    core: |
      static int rate() { return <<2|1 + 1>>; }
    app: |
      static int cost(int n) { return Core.rate() * n; }
    test: |
      @Test void positive() { assertTrue(App.cost(<<5|6>>) > 0); }
  unreached:
    core: |
      static int rate() { return 2; }
      static int spare() { return <<1|2>>; }
    app: *cost
    test: *costs
  constant:
    core: static final int MOST = <<50|75>>;
    app: |
      static int limit() { return Core.MOST; }
    test: &limits |
      @Test void limits() { App.limit(); }
  derived:
    core: static final int UNIT = <<50|75>>;
    app: |
      static final int DOUBLE = Core.UNIT * 2;
      static int limit() { return DOUBLE; }
    test: *limits
  remembered:
    core: |
      static final Map<String, Integer> settings = new HashMap<>();
      static void configure() { settings.put("level", <<8|9>>); }
    app: |
      static int level() { return Core.settings.get("level"); }
    test: |
      @Test void reads() {
          Core.configure();
          App.level();
      }
  data:
    app: |
      static String colour(String name) throws Exception {
          try (var stream = App.class.getResourceAsStream(name + ".txt")) { return new String(stream.readAllBytes()); }
      }
      static String paint() throws Exception { return colour("colour"); }
    files:
      src/main/resources/PKG/colour.txt: <<red|blue>>
    test: |
      @Test void paints() throws Exception { App.paint(); }
  broken:
    core: *rate
    app: *cost
    test: |
      @Test void exact() { assertEquals(200, App.cost()); }
      @Test void loose() { App.cost(); }
  crashed:
    core: |
      static void guard() { if (<<false|true>>) System.exit(9); }
      static int rate() { return <<2|3>>; }
    app: *cost
    test: |
      @Test void first() { Core.guard(); }
      @Test void second() { App.cost(); }
  deleted:
    core: |
      static int rate() { return 2; }
    app: *cost
    test: |
      @Test void stays() { App.cost(); }
      <<@Test void gone() { App.cost(); }|>>
