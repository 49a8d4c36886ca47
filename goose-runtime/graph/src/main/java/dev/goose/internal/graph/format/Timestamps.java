package dev.goose.internal.graph.format;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Times as the records of runs give them, in the spellings that cannot mistake the day for the
 * month. One that names no zone is in UTC.
 */
public final class Timestamps {
  private static final List<DateTimeFormatter> SPELLINGS =
      Stream.of(
              "uuuu-M-d",
              "uuuu/M/d",
              "uuuuMMdd",
              "d MMM uuuu",
              "d MMMM uuuu",
              "d-MMM-uuuu",
              "MMM d, uuuu")
          .map(Timestamps::after)
          .toList();

  private Timestamps() {}

  /** Reads a time such as {@code 2024-05-13 16:31:50.2+02:00}, or a date as its midnight. */
  public static Optional<Instant> parse(String text) {
    for (DateTimeFormatter spelling : SPELLINGS) {
      try {
        return Optional.of(spelling.parse(text.strip(), Instant::from));
      } catch (DateTimeException e) {
        // It may be in the next spelling.
      }
    }
    return Optional.empty();
  }

  private static DateTimeFormatter after(String date) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(date + "[['T'][ ]" + (date.equals("uuuuMMdd") ? "HHmmss" : "H:mm[:ss]"))
        .optionalStart()
        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
        .optionalEnd()
        .appendPattern("[ ]['UTC']")
        .parseLenient()
        .optionalStart()
        .appendOffset("+HH", "Z")
        .optionalEnd()
        .optionalEnd()
        .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
        .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
