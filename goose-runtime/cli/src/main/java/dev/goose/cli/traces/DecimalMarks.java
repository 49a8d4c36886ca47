package dev.goose.cli.traces;

import dev.goose.internal.csv.DecimalMark;
import java.util.regex.Pattern;

/** Reads one file's decimal commas, and refuses a point that may there mark thousands. */
final class DecimalMarks {
  /** A figure may have units, and several numbers, as in {@code 1m 2,5s}. */
  private static final Pattern NUMBER_WITH_COMMA = Pattern.compile("\\d+,\\d+");

  private boolean suggestsCommas;
  private String doubtful = "";

  DecimalMarks(char separator) {
    suggestsCommas = DecimalMark.suggestsComma(separator);
  }

  /** Returns a figure with a point for any decimal comma. */
  String withPoint(String figure) {
    String pointed =
        figure.indexOf(',') < 0
            ? figure
            : NUMBER_WITH_COMMA.matcher(figure).replaceAll(it -> pointed(it.group()));
    suggestsCommas |= !pointed.equals(figure);
    if (doubtful.isEmpty() && DecimalMark.POINT.isAmbiguousIn(figure)) {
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

  private static String pointed(String number) {
    return DecimalMark.COMMA.isShownBy(number) ? number.replace(',', '.') : number;
  }
}
