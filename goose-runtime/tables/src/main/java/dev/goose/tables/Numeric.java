package dev.goose.tables;

import java.math.BigDecimal;

/**
 * A number. Arithmetic keeps its type, and fails on overflow; convert first to mix types.
 *
 * @param <S> the type of its sum
 */
public sealed class Numeric<R, T extends Number, S extends Number> extends Expression<R, T>
    permits Column.OfNumber {
  Numeric(Term term) {
    super(term);
  }

  /** This plus a value. */
  public final Numeric<R, T, S> plus(T value) {
    return arithmetic(Operator.PLUS, literal(value));
  }

  /** This plus another. */
  public final Numeric<R, T, S> plus(Expression<R, T> other) {
    return arithmetic(Operator.PLUS, other.term);
  }

  /** This minus a value. */
  public final Numeric<R, T, S> minus(T value) {
    return arithmetic(Operator.MINUS, literal(value));
  }

  /** This minus another. */
  public final Numeric<R, T, S> minus(Expression<R, T> other) {
    return arithmetic(Operator.MINUS, other.term);
  }

  /** This times a value. */
  public final Numeric<R, T, S> times(T value) {
    return arithmetic(Operator.TIMES, literal(value));
  }

  /** This times another. */
  public final Numeric<R, T, S> times(Expression<R, T> other) {
    return arithmetic(Operator.TIMES, other.term);
  }

  /** This divided by a value, as doubles are. */
  public final Numeric<R, Double, Double> dividedBy(double value) {
    return toDouble().arithmetic(Operator.DIVIDE, toDouble().literal(value));
  }

  /** This divided by another, as doubles are. */
  public final Numeric<R, Double, Double> dividedBy(Numeric<R, ?, ?> other) {
    return toDouble().arithmetic(Operator.DIVIDE, other.toDouble().term);
  }

  /** This without its sign. */
  public final Numeric<R, T, S> abs() {
    return arithmetic(Operator.ABS);
  }

  /** This rounded to some decimal places, with halves away from zero. */
  public final Numeric<R, T, S> round(int places) {
    return arithmetic(Operator.ROUND, new Term.Literal(ColumnType.INT, places));
  }

  /** The nearest int. */
  public final Numeric<R, Integer, Long> toInt() {
    return new Numeric<>(converted(ColumnType.INT));
  }

  /** The nearest long. */
  public final Numeric<R, Long, Long> toLong() {
    return new Numeric<>(converted(ColumnType.LONG));
  }

  /** The nearest double. */
  public final Numeric<R, Double, Double> toDouble() {
    return new Numeric<>(converted(ColumnType.DOUBLE));
  }

  /** The nearest decimal. */
  public final Numeric<R, BigDecimal, BigDecimal> toDecimal() {
    return new Numeric<>(converted(ColumnType.DECIMAL));
  }

  @Override
  public final Numeric<R, T, S> orElse(T value) {
    return new Numeric<>(super.orElse(value).term);
  }

  /** The sum of the values, which is zero if there are none. */
  public final Aggregate<R, S> sum() {
    ColumnType type = term.type();
    ColumnType widest =
        type.isWhole() ? ColumnType.LONG : type == ColumnType.FLOAT ? ColumnType.DOUBLE : type;
    return new Aggregate<>(call(Operator.SUM, widest));
  }

  /** The mean of the values, or null if there are none. */
  public final Aggregate<R, Double> mean() {
    return new Aggregate<>(call(Operator.MEAN, ColumnType.DOUBLE));
  }

  private Numeric<R, T, S> arithmetic(Operator operator, Term... others) {
    return new Numeric<>(call(operator, others));
  }

  private Term converted(ColumnType type) {
    return term.type() == type ? term : call(Operator.CONVERT, type);
  }
}
