package dev.goose.internal.tables.files;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Schema;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@code CsvFormat}. An empty mark or separator is to be found from the file.
 *
 * @param columns the names of the columns of a file with no header, or null if it has one
 */
public record CsvOptions(
    String decimalMark,
    List<String> nullWords,
    String charsetName,
    String separator,
    @Nullable List<String> columns,
    Map<ColumnType.Kind, TimePattern> patterns) {
  static final CsvOptions STANDARD =
      new CsvOptions("", List.of(), StandardCharsets.UTF_8.name(), "", null, Map.of());

  CsvOptions withDecimalPoint() {
    return new CsvOptions(".", nullWords, charsetName, separator, columns, patterns);
  }

  boolean hasDecimalComma() {
    return decimalMark.equals(",");
  }

  boolean knowsDecimalMark() {
    return !decimalMark.isEmpty();
  }

  Charset charset() {
    return Charset.forName(charsetName);
  }

  /** Returns the separators to look for, the likeliest first. */
  String separators() {
    if (!separator.isEmpty()) {
      return separator;
    }
    return hasDecimalComma() ? CsvFile.SEPARATORS.replace(",", "") + "," : CsvFile.SEPARATORS;
  }

  /** Returns the names of the columns, if the file has no header to give them. */
  Optional<List<String>> columnsOf(Schema schema) {
    return Optional.ofNullable(columns)
        .map(
            given ->
                given.isEmpty()
                    ? schema.fields().stream().map(schema::nameInFiles).toList()
                    : given);
  }

  Optional<TimePattern> patternOf(ColumnType type) {
    return Optional.ofNullable(patterns.get(type.kind));
  }
}
