package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import java.time.Duration;
import java.util.List;

/**
 * A value computed from many rows, such as {@link Numeric#sum()}. It passes over nulls. It becomes
 * a value for each row through {@link #over}, {@link #cumulative} or {@link #rolling(int)}.
 *
 * @param <R> the record of the table that it reads
 * @param <T> the type of its value
 */
public sealed class Aggregate<R, T> {
  final Term.Call term;

  Aggregate(Term.Call term) {
    this.term = term;
  }

  /** The number of rows, of a table of any record. */
  public static <R extends Record> OfNumber<R, Long, Long> count() {
    return new OfNumber<>(Term.Call.of(Operator.COUNT_ROWS, ColumnType.LONG, List.of()));
  }

  /** Gives this to a column of another record, in {@link Groups#aggregate}. */
  public final <V> Aggregated<R, V> as(Column<V, T> column) {
    return new Aggregated<>(column.name(), term);
  }

  /** For each row, this of all the rows that have the same key. */
  public Expression<R, T> over(Expression<R, ?> key) {
    return over(List.of(key));
  }

  /** For each row, this of all the rows that have the same keys; with none, of the whole table. */
  public Expression<R, T> over(List<? extends Expression<R, ?>> keys) {
    return within(Frame.PARTITION).over(keys);
  }

  /** For each row, this of it and all the rows before it. */
  public Expression<R, T> cumulative() {
    return within(Frame.CUMULATIVE);
  }

  /** For each row, this of the latest rows up to it, or null unless that many have a value. */
  public Expression<R, T> rolling(int rows) {
    return rolling(rows, rows);
  }

  /** As {@link #rolling(int)}, but null only if fewer than the least have a value. */
  public Expression<R, T> rolling(int rows, int least) {
    return within(Frame.ofRows(rows, least));
  }

  /**
   * For each row, this of the rows at its time or less than a span before, or null if none has a
   * value. The time is the column given to {@link Expression#orderBy}.
   */
  public Expression<R, T> rolling(Duration span) {
    return rolling(span, 1);
  }

  /** As {@link #rolling(Duration)}, but null if fewer than the least have a value. */
  public Expression<R, T> rolling(Duration span, int least) {
    return within(Frame.ofTime(span, least));
  }

  @Override
  public final String toString() {
    return term.toString();
  }

  private Expression<R, T> within(Frame frame) {
    // A count says for itself how many values there were.
    int least = term.operator().counts() ? 0 : frame.least();
    return new Expression<>(Window.of(term, new Frame(frame.kind(), frame.extent(), least), null));
  }

  /**
   * An aggregate that is a number, so that its windows are too.
   *
   * @param <S> the type of their sum
   */
  public static final class OfNumber<R, T extends Number, S extends Number>
      extends Aggregate<R, T> {
    OfNumber(Term.Call term) {
      super(term);
    }

    @Override
    public Numeric<R, T, S> over(Expression<R, ?> key) {
      return over(List.of(key));
    }

    @Override
    public Numeric<R, T, S> over(List<? extends Expression<R, ?>> keys) {
      return new Numeric<>(super.over(keys).term);
    }

    @Override
    public Numeric<R, T, S> cumulative() {
      return new Numeric<>(super.cumulative().term);
    }

    @Override
    public Numeric<R, T, S> rolling(int rows) {
      return rolling(rows, rows);
    }

    @Override
    public Numeric<R, T, S> rolling(int rows, int least) {
      return new Numeric<>(super.rolling(rows, least).term);
    }

    @Override
    public Numeric<R, T, S> rolling(Duration span) {
      return rolling(span, 1);
    }

    @Override
    public Numeric<R, T, S> rolling(Duration span, int least) {
      return new Numeric<>(super.rolling(span, least).term);
    }
  }
}
