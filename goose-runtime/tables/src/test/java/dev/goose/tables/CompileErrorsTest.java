package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What javac refuses, given the generated constants. */
class CompileErrorsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      rows.filter(PColumns.Row.A.gt(3)) => ''
      rows.filter(PColumns.Row.AA.gt(3)) => cannot find symbol
      rows.filter(PColumns.Row.A.gt("3")) => no suitable method found for gt
      rows.filter(PColumns.Row.A.eq(PColumns.Row.NOTE)) => no suitable method found for eq
      rows.filter(PColumns.Other.A.gt(3)) => cannot be converted
      rows.get(PColumns.Row.NOTE.sum()) => cannot find symbol
      rows.derive(Other.class, PColumns.Row.NOTE.as(PColumns.Other.A)) => cannot be applied
      """)
  void columnsAreTyped(String expression, String error) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("P.java"),
            """
        @dev.goose.annotations.Pipeline interface P {
          record Row(int a, String note) {}
          record Other(int a) {}
          record Inputs(dev.goose.tables.Table<Row> rows) {}
          @dev.goose.annotations.Task static Object t(dev.goose.tables.Table<Row> rows) { return EXPRESSION; }
        }
        """
                .replace("EXPRESSION", expression));
    StringWriter log = new StringWriter();
    PrintWriter out = new PrintWriter(log);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                out,
                out,
                "-processor",
                "dev.goose.processor.PipelineProcessor",
                "-d",
                folder.toString(),
                source.toString());
    assertThat(log.toString()).contains(error);
    assertThat(status == 0).isEqualTo(error.isEmpty());
  }
}
