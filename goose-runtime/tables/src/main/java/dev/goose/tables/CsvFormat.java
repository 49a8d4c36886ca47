package dev.goose.tables;

import java.util.List;

/**
 * What cannot be told from a CSV file without guessing. The separator and the header need no
 * setting. It is immutable: each method returns a new format.
 *
 * <pre>{@code
 * Table.csv(file, Row.class, CsvFormat.STANDARD.decimalComma().dates("%d.%m.%Y").nulls("NA"))
 * }</pre>
 */
public final class CsvFormat {
  /** A decimal point, dates with the year first, and an empty cell for null. */
  public static final CsvFormat STANDARD = new CsvFormat(false, "", "", List.of());

  final boolean decimalComma;
  final String dates;
  final String times;
  final List<String> nulls;

  private CsvFormat(boolean decimalComma, String dates, String times, List<String> nulls) {
    this.decimalComma = decimalComma;
    this.dates = dates;
    this.times = times;
    this.nulls = nulls;
  }

  /** Reads {@code 1,5} as one and a half, and refuses a number with a point. */
  public CsvFormat decimalComma() {
    return new CsvFormat(true, dates, times, nulls);
  }

  /** Reads dates by a {@code strptime} pattern, such as {@code %d/%m/%Y}. */
  public CsvFormat dates(String pattern) {
    return new CsvFormat(decimalComma, pattern, times, nulls);
  }

  /** Reads times by a {@code strptime} pattern. An instant is in UTC unless that has {@code %z}. */
  public CsvFormat times(String pattern) {
    return new CsvFormat(decimalComma, dates, pattern, nulls);
  }

  /** Reads these words as null, besides an empty cell. */
  public CsvFormat nulls(String... words) {
    return new CsvFormat(decimalComma, dates, times, List.of(words));
  }
}
