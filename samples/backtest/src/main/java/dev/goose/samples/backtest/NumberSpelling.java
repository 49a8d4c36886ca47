package dev.goose.samples.backtest;

import dev.goose.internal.csv.DecimalMark;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The one way in which a whole file writes its prices. A comma or a point for thousands needs
 * decimals after it, since 1,234 and 1.234 can each be read in two ways.
 */
enum NumberSpelling {
  POINT("\\+?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?|\\d{1,3}(,\\d{3})+\\.\\d+", "like 1234.5"),
  COMMA(
      "\\d+(,\\d+)?|\\d{1,3}(\\.\\d{3})+,\\d+", "like 1234,5, since this file has decimal commas"),
  /** Nothing in the file shows which mark is the decimal one, so it may have neither. */
  UNKNOWN(
      "\\+?\\d+",
      "like 1234 or 1234.5; this mark may be for thousands, and no other price here tells");

  private static final Pattern THOUSANDS_SPACE = Pattern.compile("(?<=\\d)\\h(?=\\d{3}(?!\\d))");

  private final Pattern pattern;
  private final String description;

  NumberSpelling(String pattern, String description) {
    this.pattern = Pattern.compile(pattern);
    this.description = description;
  }

  /** Returns the spelling that some cells prove, or else the one that their separator implies. */
  static NumberSpelling of(List<String> cells, char separator) {
    if (cells.stream().anyMatch(cell -> cell.contains(",") && DecimalMark.COMMA.isShownBy(cell))) {
      return COMMA;
    }
    // Where the decimal mark is a comma, programs put something else between cells.
    return separator == ',' || cells.stream().anyMatch(DecimalMark.POINT::isShownBy)
        ? POINT
        : UNKNOWN;
  }

  /** Returns a cell's number, or NaN if it is not spelt in this way. */
  double parse(String cell) {
    if (!pattern.matcher(cell).matches()) {
      String closed = withoutSpaces(cell);
      return closed.equals(cell) ? Double.NaN : parse(closed);
    }
    return Double.parseDouble(
        this == COMMA ? cell.replace(".", "").replace(',', '.') : cell.replace(",", ""));
  }

  /** Says how a price is written. */
  String description() {
    return description;
  }

  private static String withoutSpaces(String cell) {
    return THOUSANDS_SPACE.matcher(cell).replaceAll("");
  }
}
