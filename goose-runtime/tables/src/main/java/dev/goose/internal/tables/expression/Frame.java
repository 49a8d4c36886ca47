package dev.goose.internal.tables.expression;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/**
 * The rows of its partition that a window's aggregate reads.
 *
 * @param extent how many rows or microseconds it spans, up to and including the row's own
 * @param least how many values it must hold, or else the result is null
 */
public record Frame(Kind kind, long extent, int least) {
  public static final Frame PARTITION = new Frame(Kind.PARTITION, 0, 0);
  public static final Frame CUMULATIVE = new Frame(Kind.CUMULATIVE, 0, 0);

  /** Ten thousand years, which can be taken from any likely time without overflow. */
  private static final Duration LONGEST = Duration.ofDays(3_652_500);

  public enum Kind {
    PARTITION,
    CUMULATIVE,
    ROWS,
    TIME
  }

  public static Frame ofRows(int rows, int least) {
    if (rows < 1 || least < 0 || least > rows) {
      throw new IllegalArgumentException(
          "A rolling window needs at least one row, and can require from 0 values to as many as it has rows, but has %d rows and requires %d"
              .formatted(rows, least));
    }
    return new Frame(Kind.ROWS, rows, least);
  }

  public static Frame ofTime(Duration span, int least) {
    if (least < 0) {
      throw new IllegalArgumentException("A rolling window cannot require " + least + " values");
    }
    return new Frame(Kind.TIME, micros(span), least);
  }

  /** Returns a span of time in the unit of the database, or throws if it is not one. */
  public static long micros(Duration span) {
    if (span.isNegative()
        || span.isZero()
        || !span.truncatedTo(ChronoUnit.MICROS).equals(span)
        || span.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "A span of time must be whole microseconds, above zero and under 10,000 years, but is "
              + span);
    }
    return TimeUnit.MICROSECONDS.convert(span);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case PARTITION -> "";
      case CUMULATIVE -> " so far";
      case ROWS -> " of " + extent + " rows";
      case TIME -> " of " + Duration.ofSeconds(extent / 1_000_000, extent % 1_000_000 * 1000);
    };
  }
}
