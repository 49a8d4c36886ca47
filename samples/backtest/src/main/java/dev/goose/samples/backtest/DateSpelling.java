package dev.goose.samples.backtest;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The one way in which a whole column writes its dates. Any time of day is left out. */
record DateSpelling(DateTimeFormatter format) {
  private static final Pattern TIME_OF_DAY = Pattern.compile("[T ]\\d\\d?:\\d\\d.*");
  private static final List<String> PATTERNS =
      List.of(
          "uuuu-M-d",
          "uuuu/M/d",
          "uuuuMMdd",
          "d.M.uuuu",
          "d/M/uuuu",
          "M/d/uuuu",
          "d-M-uuuu",
          "M-d-uuuu",
          "d-MMM-uuuu",
          "d MMM uuuu",
          "d MMMM uuuu",
          "MMM d, uuuu",
          "MMMM d, uuuu");

  /** Says which date could not be read, and why. */
  static final class UnreadableException extends Exception {
    private static final long serialVersionUID = 1;

    private final int position;

    UnreadableException(int position, String message) {
      super(message);
      this.position = position;
    }

    int position() {
      return position;
    }
  }

  /** Returns the spelling that reads every date, refusing to guess between day and month. */
  static DateSpelling of(List<String> dates) throws UnreadableException {
    List<DateSpelling> left = new ArrayList<>(PATTERNS.stream().map(DateSpelling::from).toList());
    for (int i = 0; i < dates.size(); i++) {
      String date = dates.get(i);
      left.removeIf(spelling -> !spelling.reads(date));
      if (left.isEmpty()) {
        throw new UnreadableException(
            i, "'" + date + "' is not a date like those above it, or like 2018-04-11");
      }
    }
    for (int i = 0; left.size() > 1 && i < dates.size(); i++) {
      if (!left.get(0).parse(dates.get(i)).equals(left.get(1).parse(dates.get(i)))) {
        throw new UnreadableException(
            i,
            "'"
                + dates.get(i)
                + "' may have the day or the month first; write dates like 2018-04-11");
      }
    }
    return left.get(0);
  }

  LocalDate parse(String text) {
    return LocalDate.parse(TIME_OF_DAY.matcher(text.strip()).replaceFirst(""), format);
  }

  private boolean reads(String text) {
    try {
      return parse(text).getYear() > 0;
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  private static DateSpelling from(String pattern) {
    return new DateSpelling(
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT));
  }
}
