package dev.goose.tables;

import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Term;

/** Something that is true or false of a row, or null where that is unknown. */
public sealed class Condition<R> extends Expression<R, Boolean> permits Column.OfBoolean {
  Condition(Term term) {
    super(term);
  }

  /** Whether both hold. */
  public final Condition<R> and(Condition<R> other) {
    return test(Operator.AND, other.term);
  }

  /** Whether either holds. */
  public final Condition<R> or(Condition<R> other) {
    return test(Operator.OR, other.term);
  }

  /** Whether this is false. */
  public final Condition<R> not() {
    return test(Operator.NOT);
  }

  /** The first where this holds, and the second where it is false or null. */
  public final <T> Expression<R, T> choose(Expression<R, T> then, Expression<R, T> otherwise) {
    return new Expression<>(call(Operator.CHOOSE, then.term.type(), then.term, otherwise.term));
  }

  @Override
  public final Condition<R> orElse(Boolean value) {
    return new Condition<>(super.orElse(value).term);
  }
}
