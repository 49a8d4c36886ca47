package dev.goose.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Compiles a pipeline, runs it, edits it, and compiles and runs it again in a new JVM. */
@Timeout(180)
class CachingTest {
  @TempDir Path root;
  private Project project;
  private String source;

  @BeforeEach
  void writeProject() throws IOException {
    project = new Project(root);
    source = Files.readString(Project.FIXTURES.resolve("caching/Study.java"));
    Files.writeString(root.resolve("prices"), "20");
  }

  @Test
  void anEditRunsExactlyWhatDependsOnIt() throws Exception {
    assertThat(study()).startsWith("score 42 110 by [last, model, other, parsed, scored, text]");

    edit("\"score \"", "\"total \"");
    assertThat(study()).startsWith("total 42 110 by [last]");

    edit("@Pipeline", "// A comment, which moves every line.\n@Pipeline");
    edit("return 0;", "return 5;");
    edit("@Task\n", "@Task(retries = 2)\n");
    edit(
        "record Inputs(Path prices) {}",
        "record Inputs(Path prices) {} static Runnable renumbers() { return () -> {}; }");
    assertThat(study()).startsWith("total 42 110 by []");

    edit("x + 1", "x + 2");
    String helper = study();
    assertThat(helper).startsWith("total 44 110 by [last, parsed, scored, text]");
    assertThat(helper).contains("scored: miss: the code of 'parsed' changed");

    edit("FLOOR = 100", "FLOOR = 200");
    assertThat(study()).startsWith("total 44 210 by [last, other]");

    edit("List.of(10)", "List.of(20)");
    edit("2 * x", "3 * x");
    assertThat(study()).startsWith("total 66 220 by [last, model, other, scored]");

    Files.writeString(root.resolve("prices"), "30");
    String file = output(java("Study"));
    assertThat(file).startsWith("total 96 220 by [last, parsed, scored, text]");
    assertThat(file).contains("parsed: miss: input 'prices' changed");
  }

  @Test
  void codeThatIsReachedByReflectionOrLiesInAJarIsInTheKey() throws Exception {
    edit(
        "return new Doubling();",
        "try { return (Model) Class.forName(\"Doubling\").getDeclaredConstructor().newInstance(); } catch (Exception e) { throw new Error(e); }");
    assertThat(study()).startsWith("score 42 110");
    edit("2 * x", "3 * x");
    assertThat(study()).startsWith("score 63 110 by [last, model, scored]");

    Project library = new Project(root.resolve("library")).source("Extra.java", "class Extra {}");
    Project.jar(library.build(Compiler.JAVAC).classes(), root.resolve("extra.jar"));
    assertThat(output(java("Study")))
        .contains("other: miss: the JDK or a dependency of 'other' changed");
  }

  @Test
  void whatOnlyAnAnnotationSaysIsInTheKey() throws Exception {
    edit(
        "class Doubling",
        """
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        @java.lang.annotation.Target(java.lang.annotation.ElementType.RECORD_COMPONENT)
        @interface Column { String value(); }
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
        @interface Using { Class<?> value(); }
        record Row(@Column("first") int price) {}
        class Converter { Row convert() { return new Row(11); } }
        @Using(Converter.class) class Doubling""");
    study();
    edit("new Row(11)", "new Row(12)");
    assertThat(study()).contains("model: miss: the code of 'model' changed");
    edit("\"first\"", "\"second\"");
    assertThat(study()).contains("model: miss: the code of 'model' changed");
  }

  @Test
  void aRunThatIsKilledWhileItWritesResumesWithTheRightValues() throws Exception {
    project.fixture("caching/Blocks.java").build(Compiler.JAVAC);
    File store = root.resolve(".goose/cache/v1").toFile();
    Process process = java("Blocks");
    while (process.isAlive() && (count(store, "entries") < 2 || count(store, "partial") == 0)) {
      Thread.onSpinWait();
    }
    assertWithMessage("the run was caught writing").that(process.isAlive()).isTrue();
    process.destroyForcibly().waitFor();
    int stored = count(store, "entries");
    String rerun = output(java("Blocks"));
    assertThat(rerun).startsWith("42000000");
    assertThat(rerun).contains("block: " + stored + " hits");
  }

  @Test
  void aPipelineThatCachesNothingLoadsNoneOfTheCache() throws Exception {
    source = source.replace("(cache = true)", "");
    project.source("Study.java", source).build(Compiler.JAVAC);
    String loaded = output(java("-verbose:class", "Study"));
    assertThat(loaded).contains("dev.goose.Run");
    assertThat(loaded)
        .doesNotContainMatch(
            "dev\\.goose\\.(cache|codec|CachedPasses)|org\\.objectweb\\.asm\\.tree");
    assertThat(Files.exists(root.resolve(".goose/cache"))).isFalse();
  }

  @Test
  void optionsThatCannotApplyDoNotCompile() throws Exception {
    project.source(
        "P.java",
        """
        import dev.goose.annotations.*;
        @Pipeline interface P {
          @Task(cache = true) static void a() {}
          @Task(expires = "1h") static int b() { return 0; }
          @Task(cache = true, expires = "soon") static int c() { return 0; }
        }
        """);
    String log = project.tryToBuild(Compiler.JAVAC).log();
    assertThat(log).containsMatch("P.java:3.*no result to keep");
    assertThat(log).containsMatch("P.java:4.*needs cache = true");
    assertThat(log).containsMatch("P.java:5.*soon");
  }

  private void edit(String before, String after) {
    assertThat(source).contains(before);
    source = source.replace(before, after);
  }

  private String study() throws Exception {
    project.source("Study.java", source).build(Compiler.JAVAC);
    return output(java("Study"));
  }

  private Process java(String... arguments) throws IOException {
    String classPath =
        String.join(
            File.pathSeparator, "classes", "extra.jar", System.getProperty("java.class.path"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-cp", classPath));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(root.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GOOSE_"));
    return builder.redirectError(root.resolve("errors").toFile()).start();
  }

  private String output(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int code = process.waitFor();
    assertWithMessage("%s", Files.readString(root.resolve("errors"))).that(code).isEqualTo(0);
    return output;
  }

  private static int count(File store, String folder) {
    String[] names = new File(store, folder).list();
    return names == null ? 0 : names.length;
  }
}
