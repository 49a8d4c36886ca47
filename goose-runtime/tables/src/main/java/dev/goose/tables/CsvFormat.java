package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.files.CsvOptions;
import dev.goose.internal.tables.files.TimePattern;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What cannot be told from a CSV file without guessing. The separator and the header need no
 * setting. It is immutable: each method returns a new format.
 *
 * <pre>{@code
 * Table.csv(file, Row.class, CsvFormat.STANDARD.decimalComma().dates("%d.%m.%Y").nulls("NA"))
 * }</pre>
 */
public final class CsvFormat {
  /** UTF-8, a header, a decimal point, dates with the year first, and an empty cell for null. */
  public static final CsvFormat STANDARD = new CsvFormat();

  // Only a copy that nobody else has seen is ever changed.
  private String decimalMark = "";
  private List<String> nulls = List.of();
  private String charset = StandardCharsets.UTF_8.name();
  private String separator = "";
  private @Nullable List<String> columns;
  private final Map<ColumnType.Kind, TimePattern> patterns = new EnumMap<>(ColumnType.Kind.class);

  private CsvFormat() {}

  /** Reads {@code 1,5} as one and a half, and {@code 1.234,5} as over a thousand. */
  public CsvFormat decimalComma() {
    return with(copy -> copy.decimalMark = ",");
  }

  /**
   * Reads {@code 1.234} as a little over one even between semicolons, where it may be thousands.
   */
  public CsvFormat decimalPoint() {
    return with(copy -> copy.decimalMark = ".");
  }

  /** Reads a {@code LocalDate} by a {@code strptime} pattern, such as {@code %d/%m/%Y}. */
  public CsvFormat dates(String pattern) {
    return with(pattern, ColumnType.DATE);
  }

  /**
   * Reads a {@code LocalDateTime} or an {@code Instant} by a {@code strptime} pattern. An instant
   * is in UTC unless that has {@code %z} or {@code %Z}.
   */
  public CsvFormat times(String pattern) {
    return with(pattern, ColumnType.TIMESTAMP).with(pattern, ColumnType.INSTANT);
  }

  /** Reads a {@code YearMonth} by a {@code strptime} pattern, such as {@code %b %Y}. */
  public CsvFormat months(String pattern) {
    return with(pattern, ColumnType.MONTH);
  }

  /** Reads a {@code LocalTime} by a {@code strptime} pattern, such as {@code %I:%M %p}. */
  public CsvFormat timesOfDay(String pattern) {
    return with(pattern, ColumnType.TIME);
  }

  /** Reads these words as null, besides an empty cell. */
  public CsvFormat nulls(String... words) {
    return with(copy -> copy.nulls = List.of(words));
  }

  /** Reads a file that has no byte order mark in this character set, in place of UTF-8. */
  public CsvFormat charset(Charset charset) {
    return with(copy -> copy.charset = charset.name());
  }

  /** Splits rows at this character, in place of looking for a comma, semicolon, tab or bar. */
  public CsvFormat separator(char separator) {
    if ("\"\r\n".indexOf(separator) >= 0) {
      throw new IllegalArgumentException("A separator cannot be a quote or a line break");
    }
    return with(copy -> copy.separator = String.valueOf(separator));
  }

  /**
   * Reads a file whose first row is data. Name all its columns in order, or none if they are the
   * record's components in theirs.
   */
  public CsvFormat withoutHeader(String... columns) {
    return with(copy -> copy.columns = List.of(columns));
  }

  CsvOptions options() {
    return new CsvOptions(decimalMark, nulls, charset, separator, columns, patterns);
  }

  private CsvFormat with(String pattern, ColumnType type) {
    return with(copy -> copy.patterns.put(type.kind, TimePattern.of(pattern, type)));
  }

  private CsvFormat with(Consumer<CsvFormat> change) {
    CsvFormat copy = new CsvFormat();
    copy.decimalMark = decimalMark;
    copy.nulls = nulls;
    copy.charset = charset;
    copy.separator = separator;
    copy.columns = columns;
    copy.patterns.putAll(patterns);
    change.accept(copy);
    return copy;
  }
}
