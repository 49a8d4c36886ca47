package dev.goose.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.processor.Compiler.JAVAC;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pipelines at and past the stated limits. */
class LargePipelinesTest {
  @TempDir Path folder;

  @Test
  void theLongestChainCompilesAndRuns() throws Exception {
    Project chain = pipeline(chain(20_000)).build(JAVAC);
    assertThat(chain.run("PGraph", "T19999")).isEqualTo(19_999);
  }

  @Test
  void aLongerChainIsRefused() throws Exception {
    assertThat(pipeline(chain(20_001)).tryToBuild(JAVAC).log())
        .contains("[TooLarge] There are 20,001 named values, and the limit is 20,000");
  }

  @Test
  void theWidestTaskCompilesAndRuns() throws Exception {
    String wide =
        "record Wide(%s) {} @Task(after = {%s}) @Outputs static Wide wide(%s) { return new Wide(%s); }"
            .formatted(
                join(254, ", ", i -> "int c" + i),
                join(746, ", ", i -> "\"t" + i + "\""),
                join(254, ", ", i -> "int t" + i),
                join(254, ", ", i -> "t" + i));
    assertThat(pipeline(chain(746) + wide).build(JAVAC).run("PGraph", "C253")).isEqualTo(253);
  }

  @Test
  void theWidestUseCompilesAndRuns() throws Exception {
    String use =
        """
        @Pipeline interface Sub { record Inputs(%1$s) {} %2$s }
        record Wide(%3$s) {}
        @Use(Sub.class) @Outputs Wide wide(%1$s);
        """
            .formatted(
                join(254, ", ", i -> "int t" + i),
                join(
                    254,
                    "\n",
                    i -> "@Task static int c%s(int t%1$s) { return t%1$s; }".formatted(i)),
                join(254, ", ", i -> "int c" + i));
    assertThat(pipeline(chain(254) + use).build(JAVAC).run("PGraph", "C253")).isEqualTo(253);
  }

  @Test
  void declarationsTooLongForOneMethodAreDivided() throws Exception {
    String all = join(300, ", ", i -> "\"t" + i + "\"");
    String waits =
        join(
            60,
            "\n",
            i -> "@Task(after = {%s}) static int w%s() { return %2$s; }".formatted(all, i));
    assertThat(pipeline(chain(300) + waits).build(JAVAC).run("PGraph", "W59")).isEqualTo(59);
  }

  @Test
  void oneTaskMayNameMoreThanAConstantCanHold() throws Exception {
    String name = "长".repeat(30);
    String source =
        join(1000, "\n", i -> "@Task static void %s%s() {}".formatted(name, i))
            + "@Task(after = {%s}) static int last() { return 7; }"
                .formatted(join(1000, ", ", i -> "\"" + name + i + "\""));
    assertThat(pipeline(source).build(JAVAC).run("PGraph", "LAST")).isEqualTo(7);
  }

  @Test
  void subPipelinesThatDoubleAtEachLevelAreRefusedOnce() throws Exception {
    String levels =
        join(
            60,
            "\n",
            i ->
                "@Pipeline interface L%s { @Use(value = L%s.class, output = \"a\") int a();"
                        .formatted(i, i + 1)
                    + " @Use(value = L%s.class, output = \"a\") int b(); }".formatted(i + 1));
    String last = "@Pipeline interface L60 { @Task static int a() { return 0; } }";
    String log = pipeline(chain(1) + levels + last).tryToBuild(JAVAC).log();
    assertThat(log).contains("tasks, with those of sub-pipelines, and the limit is 100,000");
    assertThat(log).contains("1 error");
  }

  @Test
  void tooManyLevelsOrDependenciesAreRefused() throws Exception {
    String levels =
        join(
            32,
            "\n",
            i ->
                "@Pipeline interface L%s { @Use(value = L%s.class, output = \"a\") int a(); }"
                    .formatted(i, i + 1));
    String last = "@Pipeline interface L32 { @Task static int a() { return 0; } }";
    String waits =
        "@Task(after = {%s}) static void waits() {}"
            .formatted(join(1001, ", ", i -> "\"t" + i + "\""));
    String log = pipeline(chain(1001) + waits + levels + last).tryToBuild(JAVAC).log();
    assertThat(log).contains("There are 33 levels of pipelines, and the limit is 32");
    assertThat(log).contains("There are 1,001 dependencies of one task, and the limit is 1,000");
    assertThat(log).contains("2 errors");
  }

  private static String chain(int length) {
    return "@Task static int t0() { return 0; }\n"
        + join(
            length - 1,
            "\n",
            i -> "@Task static int t%s(int t%s) { return t%2$s + 1; }".formatted(i + 1, i));
  }

  private static String join(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  private Project pipeline(String members) throws IOException {
    return new Project(folder)
        .source(
            "P.java",
            "import dev.goose.annotations.*; @Pipeline public interface P {" + members + "}");
  }
}
