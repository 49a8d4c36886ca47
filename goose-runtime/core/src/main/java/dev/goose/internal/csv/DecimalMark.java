package dev.goose.internal.csv;

import java.util.regex.Pattern;

/**
 * The mark before a number's fraction. The other one may mark thousands, so 1.234 and 1,234 can
 * each be read in two ways, and only another number in the same file can show which is meant.
 */
public enum DecimalMark {
  POINT("\\.", ","),
  COMMA(",", "\\.");

  private final String ambiguous;
  private final Pattern ambiguousNumber;
  private final Pattern number;

  DecimalMark(String mark, String other) {
    ambiguous = "[-+]?[1-9]\\d{0,2}" + mark + "\\d{3}";
    ambiguousNumber = Pattern.compile(ambiguous);
    number =
        Pattern.compile(
            "[-+]?(\\d+%1$s\\d*|%1$s\\d+|\\d{1,3}((%2$s|\\h)\\d{3})+%1$s\\d+)([eE][-+]?\\d+)?"
                .formatted(mark, other));
  }

  /** Returns whether a separator is the one that programs use where the decimal mark is a comma. */
  public static boolean suggestsComma(char separator) {
    return separator == ';';
  }

  /**
   * Returns whether a cell is a number in which this mark may be either decimal or for thousands.
   */
  public boolean isAmbiguousIn(String cell) {
    return ambiguousNumber.matcher(cell).matches();
  }

  /** Returns a pattern for those cells, which DuckDB can use too. */
  public String ambiguousPattern() {
    return ambiguous;
  }

  /** Returns whether a cell is a number in which this mark can only be the decimal one. */
  public boolean isShownBy(String cell) {
    return number.matcher(cell).matches() && !isAmbiguousIn(cell);
  }
}
