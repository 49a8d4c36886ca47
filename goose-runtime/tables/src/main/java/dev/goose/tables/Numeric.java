package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Term;
import java.math.BigDecimal;
import java.util.List;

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

  /** The natural logarithm. As in {@link Math}, that of a negative number is NaN. */
  public final Numeric<R, Double, Double> log() {
    return toDouble().arithmetic(Operator.LOG);
  }

  /** Euler's number to the power of this. */
  public final Numeric<R, Double, Double> exp() {
    return toDouble().arithmetic(Operator.EXP);
  }

  /** The square root. As in {@link Math}, that of a negative number is NaN. */
  public final Numeric<R, Double, Double> sqrt() {
    return toDouble().arithmetic(Operator.SQRT);
  }

  /** This to the power of a value. */
  public final Numeric<R, Double, Double> power(double exponent) {
    return toDouble().arithmetic(Operator.POWER, toDouble().literal(exponent));
  }

  /** This to the power of another. */
  public final Numeric<R, Double, Double> power(Numeric<R, ?, ?> exponent) {
    return toDouble().arithmetic(Operator.POWER, exponent.toDouble().term);
  }

  /** This, or null where it is NaN, so that an aggregate passes over it. */
  public final Numeric<R, T, S> nanToNull() {
    return new Numeric<>(withoutNaN(term));
  }

  /** This minus its value some rows earlier, or null if there is no such row. */
  public final Numeric<R, T, S> difference(int rows) {
    return minus(lag(rows));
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

  @Override
  public final Numeric<R, T, S> lag(int rows) {
    return new Numeric<>(super.lag(rows).term);
  }

  @Override
  public final Numeric<R, T, S> lead(int rows) {
    return new Numeric<>(super.lead(rows).term);
  }

  @Override
  public final Numeric<R, T, S> over(Expression<R, ?> key) {
    return over(List.of(key));
  }

  @Override
  public final Numeric<R, T, S> over(List<? extends Expression<R, ?>> keys) {
    return new Numeric<>(super.over(keys).term);
  }

  @Override
  public final Numeric<R, T, S> orderBy(Ordering<R> by) {
    return orderBy(List.of(by));
  }

  @Override
  public final Numeric<R, T, S> orderBy(List<? extends Ordering<R>> by) {
    return new Numeric<>(super.orderBy(by).term);
  }

  @Override
  public final Aggregate.OfNumber<R, T, S> first() {
    return new Aggregate.OfNumber<>(super.first().term);
  }

  @Override
  public final Aggregate.OfNumber<R, T, S> last() {
    return new Aggregate.OfNumber<>(super.last().term);
  }

  @Override
  public final Aggregate.OfNumber<R, T, S> min() {
    return new Aggregate.OfNumber<>(super.min().term);
  }

  @Override
  public final Aggregate.OfNumber<R, T, S> max() {
    return new Aggregate.OfNumber<>(super.max().term);
  }

  /** The sum of the values, which is zero if there are none. */
  public final Aggregate.OfNumber<R, S, S> sum() {
    ColumnType type = term.type();
    ColumnType widest =
        type.isWhole() ? ColumnType.LONG : type == ColumnType.FLOAT ? ColumnType.DOUBLE : type;
    return new Aggregate.OfNumber<>(call(Operator.SUM, widest));
  }

  /** The mean of the values, or null if there are none. */
  public final Aggregate.OfNumber<R, Double, Double> mean() {
    return new Aggregate.OfNumber<>(call(Operator.MEAN, ColumnType.DOUBLE));
  }

  /** The sample variance, or null if there are fewer than two values. */
  public final Aggregate.OfNumber<R, Double, Double> variance() {
    return statistic(Operator.VARIANCE);
  }

  /** The sample standard deviation, or null if there are fewer than two values. */
  public final Aggregate.OfNumber<R, Double, Double> standardDeviation() {
    return statistic(Operator.DEVIATION);
  }

  /** The value a fraction of the way from the least to the greatest, by linear interpolation. */
  public final Aggregate.OfNumber<R, Double, Double> quantile(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException("A quantile must be from 0 to 1, but is " + fraction);
    }
    return statistic(Operator.QUANTILE, toDouble().literal(fraction));
  }

  /** The middle value, or the mean of the middle two. */
  public final Aggregate.OfNumber<R, Double, Double> median() {
    return quantile(0.5);
  }

  /**
   * Pearson's correlation, over the rows that have both values. It is NaN if either is constant.
   */
  public final Aggregate.OfNumber<R, Double, Double> correlation(Numeric<R, ?, ?> other) {
    return statistic(Operator.CORRELATION, other.toDouble().term);
  }

  static Term withoutNaN(Term term) {
    return term.type().isFloating()
        ? Term.Call.of(Operator.NAN_TO_NULL, term.type(), List.of(term))
        : term;
  }

  private Aggregate.OfNumber<R, Double, Double> statistic(Operator operator, Term... others) {
    return new Aggregate.OfNumber<>(toDouble().call(operator, others));
  }

  private Numeric<R, T, S> arithmetic(Operator operator, Term... others) {
    return new Numeric<>(call(operator, others));
  }

  private Term converted(ColumnType type) {
    return term.type() == type ? term : call(Operator.CONVERT, type);
  }
}
