package dev.goose.tables;

import java.time.Instant;
import java.time.LocalDate;

/** A date or a time. An {@link Instant} has the calendar of UTC. */
public sealed class Temporal<R, T> extends Expression<R, T> permits Column.OfTime {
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

  @Override
  public final Temporal<R, T> orElse(T value) {
    return new Temporal<>(super.orElse(value).term);
  }

  private Numeric<R, Integer, Long> part(Operator operator) {
    return new Numeric<>(call(operator, ColumnType.INT));
  }
}
