# One Maven build, with a module for each way to run tests. All use the module `core`, which has no tests.
needs: [mvn, javac]
project:
  pom.xml: |
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version><packaging>pom</packaging>
      <modules>
        <module>core</module>
        <module>PKG</module>
      </modules>
      <properties><maven.compiler.release>17</maven.compiler.release></properties>
      <build><plugins>
        <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
        <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
        <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version></plugin>
      </plugins></build>
    </project>
  core/pom.xml: |
    <project>
      <modelVersion>4.0.0</modelVersion>
      <parent><groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version></parent>
      <artifactId>core</artifactId>
    </project>
layout:
  core: {file: core/src/main/java/PKG/core/Core.java, head: "package PKG.core;\npublic class Core {\n", tail: "\n}\n"}
  app: {file: PKG/src/main/java/PKG/App.java, head: "package PKG;\nimport PKG.core.Core;\nclass App {\n", tail: "\n}\n"}
  test: {file: PKG/src/test/java/PKG/AppTest.java, head: "package PKG;\n"}
cases:
  four:
    why: JUnit 4, with rows, a category that the build leaves out, a timeout's thread, an assumption and a JUnit 3 class.
    group: thorough
    core: &rate |
      public static int rate() { return <<2|3>>; }
    app: &cost |
      static int cost(int n) { return Core.rate() * n; }
    test: |
      import static org.junit.Assert.*;
      import org.junit.*;
      import org.junit.runners.Parameterized;
      @org.junit.runner.RunWith(Parameterized.class)
      public class AppTest {
          public interface Slow {}
          @Parameterized.Parameters(name = "{0}") public static Object[] amounts() { return new Object[] {1, 2}; }
          @Parameterized.Parameter public int amount;
          @Test(timeout = 60_000) public void positive() { assertTrue(App.cost(amount) > 0); }
          @Test @org.junit.experimental.categories.Category(Slow.class) public void slow() { assertEquals(2, App.cost(1)); }
          @Test public void assumed() { Assume.assumeTrue(false); }
          @Ignore @Test public void ignored() { fail(); }
      }
    files:
      PKG/src/test/java/PKG/OldTest.java: |
        package PKG;
        public class OldTest extends junit.framework.TestCase {
            public void testExact() { assertEquals(2, App.cost(1)); }
            public void testNothing() {}
        }
      PKG/pom.xml: |
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent><groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version></parent>
          <artifactId>PKG</artifactId>
          <properties><excludedGroups>PKG.AppTest$Slow</excludedGroups></properties>
          <dependencies>
            <dependency><groupId>com.example</groupId><artifactId>core</artifactId><version>1-SNAPSHOT</version></dependency>
            <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
          </dependencies>
        </project>
    unexpected: [cost]
    regressed: [exact]
    test_counts: {cost: 3}
  testng:
    why: TestNG, with a data provider, a dependency between tests, a set-up and a group that the build leaves out.
    group: thorough
    core: *rate
    app: *cost
    test: |
      import static org.testng.Assert.*;
      import org.testng.annotations.*;
      public class AppTest {
          int one;
          @BeforeMethod(alwaysRun = true) public void setUp() { one = 1; }
          @DataProvider Object[][] amounts() { return new Object[][] {{1}, {2}}; }
          @Test(dataProvider = "amounts") public void positive(int amount) { assertTrue(App.cost(amount) > 0); }
          @Test public void first() {}
          @Test(dependsOnMethods = "first") public void exact() { assertEquals(App.cost(one), 2); }
          @Test(groups = "slow") public void slow() { assertEquals(App.cost(1), 2); }
      }
    files:
      PKG/pom.xml: |
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent><groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version></parent>
          <artifactId>PKG</artifactId>
          <properties><excludedGroups>slow</excludedGroups></properties>
          <dependencies>
            <dependency><groupId>com.example</groupId><artifactId>core</artifactId><version>1-SNAPSHOT</version></dependency>
            <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.11.0</version></dependency>
          </dependencies>
        </project>
    unexpected: [cost]
    regressed: [exact]
    test_counts: {cost: 3}
  company:
    why: >
      JaCoCo and Mockito rewrite the classes too. Jupiter runs its tests at once, as the POM says, beside Vintage.
      `announce` has the unedited `send` give a mock another text.
    group: thorough
    core: *rate
    app: |
      static int cost(int n) { return Core.rate() * n; }
      static final class Mailer { void post(String text) { throw new IllegalStateException(); } }
      static void send(Mailer mailer) { mailer.post("hello"); }
    test: |
      import static org.junit.jupiter.api.Assertions.*;
      import static org.mockito.Mockito.*;
      import java.util.concurrent.*;
      import org.junit.jupiter.api.*;
      class AppTest {
          static final CyclicBarrier BOTH = new CyclicBarrier(2);
          static void meet() { try { BOTH.await(2, TimeUnit.SECONDS); } catch (Exception alone) { BOTH.reset(); } }
          @Test void one() { meet(); App.cost(1); meet(); }
          @Test void two() { meet(); meet(); }
          @Tag("slow") @Test void slow() { assertEquals(2, App.cost(1)); }
          @Test void mocked() throws Exception {
              Class.forName("org.jacoco.agent.rt.RT");
              App.Mailer mailer = mock(App.Mailer.class);
              App.send(mailer);
              verify(mailer).post("hello");
              assertEquals("eu", System.getProperty("region"));
              assertThrows(AssertionError.class, () -> { assert false; });
              assertEquals(2, App.cost(1));
          }
      }
    files:
      PKG/src/test/java/PKG/OldTest.java: |
        package PKG;
        public class OldTest {
            @org.junit.Test public void costs() { App.cost(1); }
            @org.junit.Test public void nothing() {}
        }
      PKG/pom.xml: |
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent><groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version></parent>
          <artifactId>PKG</artifactId>
          <dependencies>
            <dependency><groupId>com.example</groupId><artifactId>core</artifactId><version>1-SNAPSHOT</version></dependency>
            <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.4</version></dependency>
            <dependency><groupId>org.junit.vintage</groupId><artifactId>junit-vintage-engine</artifactId><version>5.14.4</version></dependency>
            <dependency><groupId>org.mockito</groupId><artifactId>mockito-core</artifactId><version>5.20.0</version></dependency>
          </dependencies>
          <build><plugins>
            <plugin>
              <groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.14</version>
              <configuration><skip>false</skip></configuration>
              <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions>
            </plugin>
            <plugin>
              <artifactId>maven-surefire-plugin</artifactId>
              <configuration>
                <argLine>@{argLine} -Xmx256m</argLine>
                <excludedGroups>slow</excludedGroups>
                <systemPropertyVariables><region>eu</region></systemPropertyVariables>
                <properties><configurationParameters>
                  junit.jupiter.execution.parallel.enabled = true
                  junit.jupiter.execution.parallel.mode.default = concurrent
                </configurationParameters></properties>
              </configuration>
            </plugin>
          </plugins></build>
        </project>
    unexpected: [cost]
    regressed: [mocked]
    test_counts: {cost: 3}
  modular:
    why: The tests run on the module path, under JUnit 6.
    group: thorough
    core: ""
    app: ""
    test: |
      class AppTest {
          @org.junit.jupiter.api.Test void costs() { if (App.class.getModule().isNamed()) App.cost(); }
      }
    files:
      PKG/src/main/java/module-info.java: module shop.PKG {}
      PKG/src/main/java/PKG/App.java: |
        package PKG;
        class App { static int cost() { return Rates.rate() * 100; } }
      PKG/src/main/java/PKG/Rates.java: |
        package PKG;
        class Rates { static int rate() { return <<2|3>>; } }
      PKG/pom.xml: |
        <project>
          <modelVersion>4.0.0</modelVersion>
          <parent><groupId>com.example</groupId><artifactId>shop</artifactId><version>1-SNAPSHOT</version></parent>
          <artifactId>PKG</artifactId>
          <dependencies>
            <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>6.0.1</version><scope>test</scope></dependency>
          </dependencies>
        </project>
    unexpected: [cost]
