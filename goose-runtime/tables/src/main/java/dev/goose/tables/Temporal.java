package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Term;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** A date or a time. An {@link Instant} has the calendar of UTC. */
public sealed class Temporal<R, T> extends Expression<R, T> permits Column.OfTime {
  private static final Map<TemporalUnit, String> UNITS =
      Map.of(
          ChronoUnit.YEARS, "year",
          IsoFields.QUARTER_YEARS, "quarter",
          ChronoUnit.MONTHS, "month",
          ChronoUnit.WEEKS, "week",
          ChronoUnit.DAYS, "day",
          ChronoUnit.HOURS, "hour",
          ChronoUnit.MINUTES, "minute",
          ChronoUnit.SECONDS, "second",
          ChronoUnit.MILLIS, "millisecond");

  Temporal(Term term) {
    super(term);
  }

  /** The year. */
  public final Numeric<R, Integer, Long> year() {
    return part(Operator.YEAR);
  }

  /** The month, from 1 to 12. */
  public final Numeric<R, Integer, Long> month() {
    return part(Operator.MONTH);
  }

  /** The day of the month. */
  public final Numeric<R, Integer, Long> day() {
    return part(Operator.DAY);
  }

  /** The date alone. */
  public final Temporal<R, LocalDate> toDate() {
    return new Temporal<>(call(Operator.CONVERT, ColumnType.DATE));
  }

  /** The year and month alone. */
  public final Temporal<R, YearMonth> toYearMonth() {
    return new Temporal<>(
        call(Operator.TRUNCATE, ColumnType.MONTH, new Term.Literal(ColumnType.TEXT, "month")));
  }

  /**
   * The start of the year, quarter, month, week (a Monday), day, hour, minute, second or
   * millisecond that this is in. A quarter is {@link IsoFields#QUARTER_YEARS}.
   */
  public final Temporal<R, T> truncatedTo(TemporalUnit unit) {
    String name = UNITS.get(unit);
    if (name == null) {
      throw new IllegalArgumentException(
          "'%s' cannot be truncated to %s, but only to a %s"
              .formatted(this, unit, String.join(", ", new TreeSet<>(UNITS.values()))));
    }
    if (unit.getDuration().compareTo(ChronoUnit.MONTHS.getDuration()) < 0) {
      refuseForMonths();
    }
    return new Temporal<>(call(Operator.TRUNCATE, new Term.Literal(ColumnType.TEXT, name)));
  }

  /** The start of the span that this is in, where the spans are counted from 1970-01-01. */
  public final Temporal<R, T> truncatedTo(Duration span) {
    return new Temporal<>(call(Operator.BUCKET, micros(Frame.micros(span))));
  }

  /**
   * This, later by some amount. As in {@link LocalDate}, a month after January 31 is in February.
   */
  public final Temporal<R, T> plus(int amount, ChronoUnit unit) {
    if (unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS) {
      int months = Math.multiplyExact(amount, unit == ChronoUnit.YEARS ? 12 : 1);
      return new Temporal<>(call(Operator.PLUS_MONTHS, new Term.Literal(ColumnType.INT, months)));
    } else if (unit.compareTo(ChronoUnit.WEEKS) > 0) {
      throw new IllegalArgumentException(unit + " cannot be added to '" + this + "'; add years");
    }
    long micros = Math.multiplyExact(Frame.micros(unit.getDuration()), amount);
    return new Temporal<>(call(Operator.PLUS_MICROS, micros(micros)));
  }

  @Override
  public final Temporal<R, T> orElse(T value) {
    return new Temporal<>(super.orElse(value).term);
  }

  static boolean hasDate(ColumnType type) {
    return type == ColumnType.DATE || type == ColumnType.TIMESTAMP || type == ColumnType.INSTANT;
  }

  private Term micros(long micros) {
    refuseForMonths();
    if (term.type() == ColumnType.DATE && micros % TimeUnit.DAYS.toMicros(1) != 0) {
      throw new IllegalArgumentException("'" + this + "' is a date, so it takes only whole days");
    }
    return new Term.Literal(ColumnType.LONG, micros);
  }

  private void refuseForMonths() {
    if (term.type() == ColumnType.MONTH) {
      throw new IllegalArgumentException(
          "'" + this + "' is a month, so it takes only whole months");
    }
  }

  private Numeric<R, Integer, Long> part(Operator operator) {
    return new Numeric<>(call(operator, ColumnType.INT));
  }
}
