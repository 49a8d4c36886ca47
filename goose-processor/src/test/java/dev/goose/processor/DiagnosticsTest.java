package dev.goose.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static com.google.testing.compile.Compiler.javac;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each file under {@code faults} marks the lines that must have an error, with the error's tag and
 * some of its words. One compile must give exactly those errors.
 */
class DiagnosticsTest {
  private static final Pattern MARK = Pattern.compile("// (\\[\\w+]) (.*)");
  private static final Pattern REPORTED_TAG = Pattern.compile("(?mi)(?:^|error: )(\\[\\w+]) ");

  private record Expected(int line, String tag, String words) {}

  static List<String> fixtures() throws IOException {
    try (Stream<Path> files = Files.list(Project.FIXTURES.resolve("faults"))) {
      return files.map(file -> "faults/" + file.getFileName()).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void reportsEveryFaultOnItsLineAndNothingElse(String fixture) throws IOException {
    JavaFileObject source = JavaFileObjects.forResource(fixture);
    Compilation compilation = javac().withProcessors(new PipelineProcessor()).compile(source);
    List<Expected> errors = expected(fixture);
    for (Expected error : errors) {
      assertThat(compilation)
          .hadErrorContainingMatch(Pattern.quote(error.tag()) + ".*" + Pattern.quote(error.words()))
          .inFile(source)
          .onLine(error.line());
    }
    assertThat(compilation).hadErrorCount(errors.size());
  }

  @ParameterizedTest
  @EnumSource(names = {"ECJ", "JAVAC_25"})
  void otherCompilersReportTheSameFaults(Compiler compiler, @TempDir Path folder) throws Exception {
    Project project = new Project(folder);
    List<String> tags = new ArrayList<>();
    for (String fixture : fixtures()) {
      project.fixture(fixture);
      expected(fixture).forEach(error -> tags.add(error.tag()));
    }
    String log = project.tryToBuild(compiler).log();
    assertThat(REPORTED_TAG.matcher(log).results().map(tag -> tag.group(1)).toList())
        .containsExactlyElementsIn(tags);
  }

  @Test
  void aFaultyInputIsReportedOnItsOwnLine() {
    JavaFileObject source =
        JavaFileObjects.forSourceString(
            "P",
"""
@dev.goose.annotations.Pipeline interface P {
  record Inputs(int span,
      java.util.List names) {}
  @dev.goose.annotations.Task static void t() {}
}
""");
    assertThat(javac().withProcessors(new PipelineProcessor()).compile(source))
        .hadErrorContaining("[RawType]")
        .inFile(source)
        .onLine(3);
  }

  private static List<Expected> expected(String fixture) throws IOException {
    List<String> lines = Files.readAllLines(Project.FIXTURES.resolve(fixture));
    List<Expected> errors = new ArrayList<>();
    for (int line = 1; line <= lines.size(); line++) {
      Matcher mark = MARK.matcher(lines.get(line - 1));
      if (mark.find()) {
        errors.add(new Expected(line, mark.group(1), mark.group(2)));
      }
    }
    return errors;
  }
}
