package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import dev.goose.internal.tables.query.Plan;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A value computed from a row. Start from a generated {@link Column} constant. As in SQL, most
 * operations give null if an operand is null, and a filter drops the rows where it is null.
 *
 * <p>A <i>window</i> reads other rows too: {@link #lag}, {@link #lead}, a rank, or an {@link
 * Aggregate} that is rolling or cumulative. By itself it reads the whole table, in its order.
 *
 * <pre>{@code
 * CLOSE.dividedBy(CLOSE.lag(20)).minus(1.0).over(SYMBOL).orderBy(DAY)
 * }</pre>
 *
 * @param <R> the record of the table that it reads
 * @param <T> the type of its value
 */
public sealed class Expression<R, T> extends Ordering<R>
    permits Numeric, Text, Temporal, Condition, Column.OfValue {
  private static final int MOST_LITERALS = 100;

  final Term term;

  Expression(Term term) {
    super(new SortKey(term, false));
    this.term = term;
  }

  /** Whether this equals a value. For null, use {@link #isNull()}. */
  public final Condition<R> eq(T value) {
    return test(Operator.EQUAL, literal(value));
  }

  /** Whether this equals another. */
  public final Condition<R> eq(Expression<R, T> other) {
    return test(Operator.EQUAL, other.term);
  }

  /** Whether this differs from a value. */
  public final Condition<R> ne(T value) {
    return test(Operator.UNEQUAL, literal(value));
  }

  /** Whether this differs from another. */
  public final Condition<R> ne(Expression<R, T> other) {
    return test(Operator.UNEQUAL, other.term);
  }

  /** Whether this is less than a value. */
  public final Condition<R> lt(T value) {
    return test(Operator.LESS, literal(value));
  }

  /** Whether this is less than another. */
  public final Condition<R> lt(Expression<R, T> other) {
    return test(Operator.LESS, other.term);
  }

  /** Whether this is at most a value. */
  public final Condition<R> le(T value) {
    return test(Operator.AT_MOST, literal(value));
  }

  /** Whether this is at most another. */
  public final Condition<R> le(Expression<R, T> other) {
    return test(Operator.AT_MOST, other.term);
  }

  /** Whether this is greater than a value. */
  public final Condition<R> gt(T value) {
    return test(Operator.GREATER, literal(value));
  }

  /** Whether this is greater than another. */
  public final Condition<R> gt(Expression<R, T> other) {
    return test(Operator.GREATER, other.term);
  }

  /** Whether this is at least a value. */
  public final Condition<R> ge(T value) {
    return test(Operator.AT_LEAST, literal(value));
  }

  /** Whether this is at least another. */
  public final Condition<R> ge(Expression<R, T> other) {
    return test(Operator.AT_LEAST, other.term);
  }

  /** Whether this lies between two values, both included. */
  public final Condition<R> between(T least, T most) {
    return ge(least).and(le(most));
  }

  /** Whether this is one of some values. */
  public final Condition<R> isIn(Collection<? extends T> values) {
    if (values.isEmpty()) {
      return new Condition<>(new Term.Literal(ColumnType.BOOLEAN, false));
    } else if (values.size() > MOST_LITERALS) {
      values.forEach(this::literal); // To refuse the same values.
      return test(Operator.IN_QUERY, new Term.Values(List.copyOf(values), term.type()));
    }
    return test(Operator.IN, values.stream().map(this::literal).toArray(Term[]::new));
  }

  /** Whether this is null. */
  public final Condition<R> isNull() {
    return test(Operator.IS_NULL);
  }

  /** Whether this has a value. */
  public final Condition<R> isNotNull() {
    return isNull().not();
  }

  /** This, or a value where this is null. */
  public Expression<R, T> orElse(T value) {
    return new Expression<>(call(Operator.OR_ELSE, literal(value)));
  }

  /** The value some rows earlier, or null if there is no such row. */
  public Expression<R, T> lag(int rows) {
    return shifted(Operator.LAG, rows);
  }

  /** The value some rows later, or null if there is no such row. */
  public Expression<R, T> lead(int rows) {
    return shifted(Operator.LEAD, rows);
  }

  /** This, with each window in it that has no partition confined to the rows of the same key. */
  public Expression<R, T> over(Expression<R, ?> key) {
    return over(List.of(key));
  }

  /** As {@link #over(Expression)}, for the rows that agree in several keys. Null is a key too. */
  public Expression<R, T> over(List<? extends Expression<R, ?>> keys) {
    return new Expression<>(Window.partitioned(term, keys.stream().map(it -> it.term).toList()));
  }

  /** This, with each window in it that has no order given one. Ties keep the table's order. */
  public Expression<R, T> orderBy(Ordering<R> by) {
    return orderBy(List.of(by));
  }

  /** As {@link #orderBy(Ordering)}, by several keys. */
  public Expression<R, T> orderBy(List<? extends Ordering<R>> by) {
    return new Expression<>(Window.ordered(term, by.stream().map(it -> it.key).toList()));
  }

  /** The first value in the table's order, or null if there is none. */
  public Aggregate<R, T> first() {
    return new Aggregate<>(call(Operator.FIRST));
  }

  /** The last value in the table's order, or null if there is none. */
  public Aggregate<R, T> last() {
    return new Aggregate<>(call(Operator.LAST));
  }

  /** The least value, or null if there is none. */
  public Aggregate<R, T> min() {
    return new Aggregate<>(call(Operator.MIN));
  }

  /** The greatest value, or null if there is none. */
  public Aggregate<R, T> max() {
    return new Aggregate<>(call(Operator.MAX));
  }

  /** The number of rows in which this is not null. */
  public final Aggregate.OfNumber<R, Long, Long> count() {
    return new Aggregate.OfNumber<>(call(Operator.COUNT, ColumnType.LONG));
  }

  /** The number of different values, null aside. */
  public final Aggregate.OfNumber<R, Long, Long> countDistinct() {
    return new Aggregate.OfNumber<>(call(Operator.COUNT_DISTINCT, ColumnType.LONG));
  }

  /** Sorts by this, least first and nulls last. */
  public final Ordering<R> ascending() {
    return new Ordering<>(new SortKey(term, false));
  }

  /** Sorts by this, greatest first and nulls last. */
  public final Ordering<R> descending() {
    return new Ordering<>(new SortKey(term, true));
  }

  /** Joins the rows in which this equals a value of the other table. Null matches nothing. */
  public final <S> Match<R, S> matches(Expression<S, T> other) {
    return new Match<>(new Plan.JoinKey(term, Operator.EQUAL, other.term));
  }

  /** Joins each row to the other table's latest that is no later than this. */
  public final <S> AsOf<R, S> atOrAfter(Expression<S, T> other) {
    return new AsOf<>(new Plan.JoinKey(term, Operator.AT_LEAST, other.term));
  }

  /** Joins each row to the other table's latest that is earlier than this. */
  public final <S> AsOf<R, S> after(Expression<S, T> other) {
    return new AsOf<>(new Plan.JoinKey(term, Operator.GREATER, other.term));
  }

  /** Joins each row to the other table's earliest that is no earlier than this. */
  public final <S> AsOf<R, S> atOrBefore(Expression<S, T> other) {
    return new AsOf<>(new Plan.JoinKey(term, Operator.AT_MOST, other.term));
  }

  /** Joins each row to the other table's earliest that is later than this. */
  public final <S> AsOf<R, S> before(Expression<S, T> other) {
    return new AsOf<>(new Plan.JoinKey(term, Operator.LESS, other.term));
  }

  /** Gives this to a column of another record, in {@link Table#derive}. */
  public final <V> Derived<R, V> as(Column<V, T> column) {
    return new Derived<>(column.name(), term);
  }

  @Override
  public final String toString() {
    return term.toString();
  }

  final Term literal(T value) {
    return new Term.Literal(
        term.type(),
        Objects.requireNonNull(
            value, () -> "A value for '" + this + "' is null; to find nulls, use isNull()"));
  }

  final Term.Call call(Operator operator, Term... others) {
    return call(operator, term.type(), others);
  }

  final Term.Call call(Operator operator, ColumnType type, Term... others) {
    return Term.Call.of(
        operator, type, Stream.concat(Stream.of(term), Arrays.stream(others)).toList());
  }

  final Condition<R> test(Operator operator, Term... others) {
    return new Condition<>(call(operator, ColumnType.BOOLEAN, others));
  }

  private Expression<R, T> shifted(Operator direction, int rows) {
    // Otherwise a wrong sign would silently look into the future.
    if (rows < 0) {
      throw new IllegalArgumentException(
          "'%s' cannot be shifted by %d rows: lag looks back and lead looks ahead, by 0 or more"
              .formatted(this, rows));
    }
    Term.Call shift = call(direction, new Term.Literal(ColumnType.INT, rows));
    return new Expression<>(Window.of(shift, Frame.PARTITION, null));
  }
}
