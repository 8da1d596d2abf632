# Gradle hands each module the others as jars, and JUnit 4 its classes one by one.
needs: [gradle, javac]
project:
  settings.gradle: |
    include 'core'
    include 'PKG'
  build.gradle: |
    subprojects {
        apply plugin: 'java'
        repositories { mavenCentral() }
        if (name != 'core') dependencies { implementation project(':core') }
    }
layout:
  core: {file: core/src/main/java/PKG/core/Core.java, head: "package PKG.core;\npublic class Core {\n", tail: "\n}\n"}
  app: {file: PKG/src/main/java/PKG/App.java, head: "package PKG;\nimport PKG.core.Core;\nclass App {\n", tail: "\n}\n"}
  test: {file: PKG/src/test/java/PKG/AppTest.java, head: "package PKG;\n"}
cases:
  jupiter:
    why: The build gives the tests a property and leaves out a tag. A resource of the other module changes too.
    group: thorough
    core: &rate |
      public static int rate() { return <<2|3>>; }
    app: |
      static int cost(int n) { return Core.rate() * n; }
      static String colour() throws Exception {
          try (var stream = Core.class.getResourceAsStream("paint.txt")) { return new String(stream.readAllBytes()); }
      }
    test: |
      import org.junit.jupiter.api.*;
      class AppTest {
          @Test void costs() { App.cost(Integer.getInteger("amount")); }
          @Test void paints() throws Exception { App.colour(); }
          @Tag("slow") @Test void slow() { Assertions.assertEquals(2, App.cost(1)); }
      }
    files:
      core/src/main/resources/PKG/core/paint.txt: <<red|blue>>
      PKG/build.gradle: |
        apply plugin: 'jacoco'
        dependencies {
            testImplementation 'org.junit.jupiter:junit-jupiter:5.14.4'
            testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
        }
        test {
            useJUnitPlatform { excludeTags 'slow' }
            systemProperty 'amount', '100'
            finalizedBy jacocoTestReport
        }
    unexpected: [colour, cost]
    shows: ["200 -> 300"]
  four:
    why: JUnit 4, with a filter.
    group: thorough
    core: *rate
    app: &cost |
      static int cost(int n) { return Core.rate() * n; }
    test: |
      import org.junit.*;
      public class AppTest {
          @Test public void loose() { App.cost(1); }
          @Test public void exact() { Assert.assertEquals(2, App.cost(1)); }
          @Test public void slow() { Assert.assertEquals(2, App.cost(1)); }
      }
    files:
      PKG/build.gradle: |
        dependencies { testImplementation 'junit:junit:4.13.2' }
        test { filter { excludeTestsMatching '*.slow' } }
    unexpected: [cost]
    regressed: [exact]
    test_counts: {cost: 2}
  testng:
    why: TestNG.
    group: thorough
    core: *rate
    app: *cost
    test: |
      import org.testng.annotations.*;
      public class AppTest {
          @Test public void loose() { App.cost(1); }
          @Test(groups = "slow") public void slow() { assert App.cost(1) == 2; }
      }
    files:
      PKG/build.gradle: |
        dependencies { testImplementation 'org.testng:testng:7.11.0' }
        test { useTestNG { excludeGroups 'slow' } }
    unexpected: [cost]
    test_counts: {cost: 1}
