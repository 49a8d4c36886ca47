package dev.goose.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.processor.Compiler.JAVAC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Pipeline;
import dev.goose.flow.Flow;
import dev.goose.graph.Graph;
import dev.goose.graph.format.GraphFiles;
import dev.goose.history.History;
import dev.goose.internal.flow.Policy;
import dev.goose.optimise.Optimiser;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The ways in which builds differ. Every javac build here has all lint on, and fails on a warning.
 */
class RealBuildsTest {
  private static final String IMPORTS = "import dev.goose.annotations.*; import java.util.*;\n";
  private static final String WITH_LATE_WRITER =
      PipelineProcessor.class.getName() + "," + LateWriter.class.getName();
  private static final String ONE_TASK =
      IMPORTS + "@Pipeline public interface P { @Task static int one() { return 1; } }";
  private static final String LIBRARY =
      "package lib;"
          + IMPORTS
          + """
          @Pipeline public interface Words {
            record Inputs(String text, int scale) {}
            record Both(@From("shout") String loud, @From("shout") Object again) {}

            @Pipeline interface Shout {
              record Inputs(String word) {}
              @Task static String shout(String word) { return word + "!"; }
            }

            @Task static List<String> words(String text) { return List.of(text.split(" ")); }
            @Use(Shout.class) @Outputs Both both(@Each("words") String word);
            @Task(retries = 1) static int size(@Each String loud, @From("scale") int by) { return by * loud.length(); }
          }
          """;
  private static final String USES_LIBRARY =
      IMPORTS
          + """
          @Pipeline public interface App {
            record Inputs(int scale, String text) {}
            @Use(value = lib.Words.class, output = "size") Map<String, Integer> sizes(int scale, String text);
          }
          """;
  private static final String MODULE =
      """
      @SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
      module app { requires transitive dev.goose.annotations; requires dev.goose; exports lib; }
      """;
  private static final String MAIN =
      """
      package lib;
      class Main {
        public static void main(String[] arguments) {
          try (var goose = dev.goose.Goose.local()) {
            System.out.print(goose.run(WordsGraph.of(new Words.Inputs("ab", 2)), WordsGraph.SIZE));
          }
        }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyCompilerWritesTheGoldenFiles(Compiler compiler) throws Exception {
    Project app = project("app").fixture("golden/Momentum.java").fixture("golden/Backtest.java");
    Map<String, String> files = app.build(compiler).generated();
    assertThat(files).hasSize(8);
    for (String file :
        List.of(
            "MomentumGraph.java",
            "golden.Momentum.json",
            "BacktestGraph.java",
            "golden.Backtest.json")) {
      assertThat(files.get(file))
          .isEqualTo(Files.readString(Project.FIXTURES.resolve("golden/" + file)));
    }
  }

  @Test
  void theOrderOfMembersChangesNothing() throws Exception {
    String a = "@Task static int a() { return 1; }";
    String b = "@Task static int b() { return 2; }";
    String pipeline = IMPORTS + "@Pipeline interface P { ";
    assertThat(project("ab").source("P.java", pipeline + a + b + "}").build(JAVAC).generated())
        .isEqualTo(project("ba").source("P.java", pipeline + b + a + "}").build(JAVAC).generated());
  }

  @ParameterizedTest
  @EnumSource
  void awkwardNamesAndTypesCompileAndRun(Compiler compiler) throws Exception {
    Project app = project("app").fixture("awkward/Awkward.java").fixture("awkward/ETL.java");
    for (String name :
        List.of("Chunk1", "Duration", "Override", "Generated", "Blueprint", "Body", "Builder")) {
      app.source(name + ".java", "package shadows; final class " + name + " {}");
    }
    app.fixture("awkward/Shadows.java").fixture("awkward/Arguments.java").build(compiler);
    assertThat(app.run("ArgumentsGraph", "VALUES")).isEqualTo("!");
    assertThat(app.run("AwkwardGraph", "RESULT", (Object) new String[] {"a", "b"}))
        .isEqualTo("4 30");
    assertThat(app.run("shadows.ShadowsGraph", "LENGTHS")).isEqualTo(new int[] {1});
  }

  @ParameterizedTest
  @EnumSource
  void aSubPipelineFromAJarActsAsItsSourceDoes(Compiler compiler) throws Exception {
    Project library = project("lib").source("Words.java", LIBRARY).build(JAVAC, "-g:none");
    Path jar = Project.jar(library.classes(), folder.resolve("lib.jar"));
    Project app = project("app").dependsOn(jar).source("App.java", USES_LIBRARY).build(compiler);
    Project together =
        project("both").source("Words.java", LIBRARY).source("App.java", USES_LIBRARY);

    assertThat(app.run("AppGraph", "SIZES", 10, "a bc")).isEqualTo(Map.of("a", 20, "bc", 30));
    assertThat(together.build(JAVAC).generated()).containsAtLeastEntriesIn(app.generated());
  }

  @ParameterizedTest
  @EnumSource(names = {"JAVAC", "ECJ"})
  void conditionsStatesAndLoopsAreReadFromAJar(Compiler compiler) throws Exception {
    String user =
        IMPORTS
            + """
            @Pipeline interface App {
              record Inputs(List<String> symbols, List<java.time.YearMonth> months, double seed, boolean dryRun) {}
              @Use(value = golden.Backtest.class, output = "total") Map<java.time.YearMonth, Double> total(
                  List<String> symbols, List<java.time.YearMonth> months, double seed, boolean dryRun);
            }
            """;
    Project library = project("lib").fixture("golden/Backtest.java").build(JAVAC, "-g:none");
    Path jar = Project.jar(library.classes(), folder.resolve("lib.jar"));
    Project app = project("app").dependsOn(jar).source("App.java", user).build(compiler);
    assertThat(app.generated()).hasSize(2);
    assertThat(library.source("App.java", user).build(JAVAC).generated())
        .containsAtLeastEntriesIn(app.generated());
  }

  @Test
  void aJarBuiltWithoutTheProcessorIsRefused() throws Exception {
    Project library = project("lib").source("Words.java", LIBRARY).build(JAVAC, "-proc:none");
    Project app = project("app").dependsOn(library.classes()).source("App.java", USES_LIBRARY);
    assertThat(app.tryToBuild(JAVAC).log())
        .contains(
            "[UnusablePipeline] The compiled pipeline Words cannot be used: lib.WordsGraph is missing");
  }

  @Test
  void aJarFromTheFirstProcessorAsksToBeRecompiled() throws Exception {
    Project old =
        project("old")
            .fixture("outdated/Old.java")
            .fixture("outdated/OldGraph.java")
            .fixture("outdated/Script.java")
            .build(JAVAC, "-proc:none");
    assertThat(assertThrows(LinkageError.class, () -> old.run("OldGraph", "ONE")))
        .hasMessageThat()
        .startsWith("OldGraph was compiled with an older goose-processor. Recompile it");

    String user = "@Pipeline interface P { @Use(value = Old.class, output = \"one\") int one(); }";
    Project app = project("app").dependsOn(old.classes()).source("P.java", IMPORTS + user);
    assertThat(app.tryToBuild(JAVAC).log()).contains("comes from another version. Rebuild it");
  }

  @ParameterizedTest
  @EnumSource
  void labelsAndVersionsStayTextInAnyEncoding(Compiler compiler) throws Exception {
    String literal = "\"\\\"); $L\\r\\n*/ \\\\u0022 \\u00e9\\u2028\\ud83e\"";
    String text = "\"); $L\r\n*/ \\u0022 \u00e9\u2028\ud83e";
    String source =
        """
        @Pipeline public interface P {
          @Task(cache = true, version = %s, requires = "\\u00e9 \\"$S") static int one() { return 1; }
          @Task static Object policy() {
            return ((dev.goose.internal.flow.Declaration.Task) PGraph.blueprint().declarations().get(0)).policy();
          }
        }
        """;
    Project app =
        project("app")
            .source("P.java", IMPORTS + source.formatted(literal))
            .build(compiler, "-encoding", "US-ASCII");
    Policy policy = (Policy) app.run("PGraph", "POLICY");
    assertThat(policy.caching().version()).isEqualTo(text);
    assertThat(policy.needs().labels()).containsExactly("\u00e9 \"$S");
  }

  @Test
  void aRebuildWithoutCleaningSeesRenamedTasksAndParameters() throws Exception {
    Project app =
        project("app").source("Words.java", LIBRARY).source("App.java", USES_LIBRARY).build(JAVAC);
    app.source("Words.java", LIBRARY.replace("loud", "noisy").replace("int size", "int area"))
        .source("App.java", USES_LIBRARY.replace("\"size\"", "\"area\""))
        .build(JAVAC);

    assertThat(app.run("AppGraph", "SIZES", 1, "abc")).isEqualTo(Map.of("abc", 4));
    assertThat(app.generated().get("WordsGraph.java")).doesNotContain("LOUD");
    Graph dump = GraphFiles.read(app.classes().resolve("META-INF/goose/lib.Words.json"));
    assertThat(dump.nodes().toString()).isEqualTo("[words, both, area]");
  }

  @ParameterizedTest
  @EnumSource
  void waitsForWhatAnotherProcessorGenerates(Compiler compiler) throws Exception {
    Project app =
        project("app")
            .source(
                "P.java",
                IMPORTS
                    + """
                    @Pipeline public interface P {
                      @Use(value = Sub.class, output = "text") String text();
                      @Pipeline interface Sub {
                        @Task(timeout = Late.TIMEOUT) static List<Late> late() { return List.of(new Late(7)); }
                        @Task static String text(List<Late> late) { return late.toString(); }
                      }
                    }
                    """)
            .build(compiler, "-processor", WITH_LATE_WRITER);
    assertThat(app.run("PGraph", "TEXT")).isEqualTo("[Late[value=7]]");
    assertThat(app.generated().get("P_SubGraph.java")).contains("PT5S");
  }

  @Test
  void waitsForASupertypeThatAnotherProcessorGenerates() throws Exception {
    String source =
        """
        @Pipeline public interface P {
          @SuppressWarnings("serial") class Words extends Late.Strings {}
          @Task static Words words() { Words words = new Words(); words.add("ab"); return words; }
          @Task static int length(@Each String words) { return words.length(); }
        }
        """;
    Project app =
        project("app")
            .source("P.java", IMPORTS + source)
            .build(JAVAC, "-processor", WITH_LATE_WRITER);
    assertThat(app.run("PGraph", "LENGTH")).isEqualTo(Map.of("ab", 2));
  }

  @Test
  void aTypeThatNeverComesIsReportedWithTheOtherFaults() throws Exception {
    String source =
        """
        @Pipeline interface P {
          @Task static List<Never> never() { return null; }
          @Task static int reader(String never, int absent) { return 0; }
          @Use(value = Nowhere.class, output = "x") int used();
        }
        """;
    String log = project("app").source("P.java", IMPORTS + source).tryToBuild(JAVAC).log();
    assertThat(log).contains("P.java:3: error: [Unresolved] 'never' refers to Never");
    assertThat(log).contains("P.java:4: error: [UnknownName] 'absent'");
    assertThat(log).contains("P.java:5: error: [Unresolved] 'used'");
    assertThat(log).doesNotContain("[TypeMismatch]");
  }

  @ParameterizedTest
  @EnumSource(names = {"JAVAC", "JAVAC_25"})
  void aModuleNeedsOnlyTheAnnotationsAndTheRuntime(Compiler compiler) throws Exception {
    String modules = runtimeModules();
    Project app =
        project("app")
            .source("Words.java", LIBRARY.replace("retries = 1", "cache = true"))
            .source("Main.java", MAIN)
            .source("module-info.java", MODULE)
            .build(compiler, "--module-path", modules, "-cp", folder.toString());
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=org.xerial.sqlitejdbc",
                "--add-modules=ALL-DEFAULT,ALL-MODULE-PATH",
                "--module-path=" + modules + File.pathSeparator + app.classes(),
                "--module=app/lib.Main")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEqualTo("{ab=6}");
  }

  @Test
  void theDumpGoesToItsModuleWhenSeveralCanBeCompiledAtOnce() throws Exception {
    Project all =
        project("all").source("app/lib/Words.java", LIBRARY).source("app/module-info.java", MODULE);
    String sources = folder.resolve("all/src").toString();
    all.build(
        JAVAC,
        "--module-source-path",
        sources,
        "--module-path",
        runtimeModules(),
        "-cp",
        folder.toString());
    assertThat(GraphFiles.read(all.classes().resolve("app/META-INF/goose/lib.Words.json")).nodes())
        .hasSize(3);
  }

  @Test
  void aMissingRuntimeIsNamed() throws Exception {
    String annotations = Project.home(Pipeline.class).toString();
    assertThat(
            project("app").source("P.java", ONE_TASK).tryToBuild(JAVAC, "-cp", annotations).log())
        .contains("P.java:2: error: [MissingRuntime]");
  }

  @Test
  void aClassWithTheGeneratedNameIsNamed() throws Exception {
    Project app =
        project("app").source("P.java", ONE_TASK).source("PGraph.java", "class PGraph {}");
    assertThat(app.tryToBuild(JAVAC).log())
        .containsMatch("P.java:2: error: \\[CannotWrite].*PGraph");
  }

  @Test
  void declaresItselfIsolatingToGradle() throws IOException {
    Path declaration =
        Project.home(PipelineProcessor.class)
            .resolve("META-INF/gradle/incremental.annotation.processors");
    assertThat(Files.readAllLines(declaration))
        .containsExactly(PipelineProcessor.class.getName() + ",isolating");
  }

  /** Leaves out Jackson databind, so that a plain run fails if it ever comes to load it. */
  private String runtimeModules() throws IOException {
    List<Path> modules = new ArrayList<>();
    modules.add(
        Project.jar(Project.home(Pipeline.class), folder.resolve("dev.goose.annotations.jar")));
    modules.add(Project.jar(Project.home(Graph.class), folder.resolve("dev.goose.graph.jar")));
    modules.add(
        Project.jar(Project.home(Optimiser.class), folder.resolve("dev.goose.optimise.jar")));
    modules.add(Project.jar(Project.home(History.class), folder.resolve("dev.goose.history.jar")));
    modules.add(Project.jar(Project.home(Flow.class), folder.resolve("dev.goose.jar")));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(Pattern.compile("jackson-core|sqlite|ow2|jspecify").asPredicate())
        .forEach(jar -> modules.add(Path.of(jar)));
    return Project.path(modules);
  }

  private Project project(String name) throws IOException {
    return new Project(folder.resolve(name));
  }

  /** Generates the record {@code Late} in the first round. */
  @SupportedAnnotationTypes("*")
  public static final class LateWriter extends AbstractProcessor {
    private boolean written;

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      if (!written) {
        written = true;
        try (Writer out = processingEnv.getFiler().createSourceFile("Late").openWriter()) {
          out.write(
              "public record Late(int value) { static final String TIMEOUT = \"5s\";"
                  + " @SuppressWarnings(\"serial\") static class Strings extends java.util.ArrayList<String> {} }");
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return false;
    }
  }
}
