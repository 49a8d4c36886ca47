package dev.goose.cli.traces;

import dev.goose.csv.CsvRow;
import java.util.regex.Pattern;

/** Reads one file's decimal commas, and refuses a point that may there mark thousands. */
final class DecimalMarks {
  private static final Pattern THOUSANDS = Pattern.compile(CsvRow.PERHAPS_THOUSANDS);

  /** A comma that cannot be for thousands. */
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("(?<=\\d),(?=(\\d\\d?|\\d{4,})(?!\\d))|(?<=^0|\\d{4}),(?=\\d)");

  private boolean suggestsCommas;
  private String doubtful = "";

  DecimalMarks(char separator) {
    suggestsCommas = separator == ';';
  }

  /** Returns a figure with a point for any decimal comma. */
  String withPoint(String figure) {
    String pointed =
        figure.indexOf(',') < 0 ? figure : DECIMAL_COMMA.matcher(figure).replaceAll(".");
    suggestsCommas |= !pointed.equals(figure);
    if (doubtful.isEmpty() && THOUSANDS.matcher(figure).matches()) {
      doubtful = figure;
    }
    if (suggestsCommas && !doubtful.isEmpty()) {
      throw new IllegalArgumentException(
          "among semicolons or decimal commas, the point in '"
              + doubtful
              + "' may mark thousands; save with commas between fields and a decimal point");
    }
    return pointed;
  }
}
