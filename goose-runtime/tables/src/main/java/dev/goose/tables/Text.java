package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Term;

/** A string. Comparisons are by code point, and no character is a wildcard. */
public sealed class Text<R> extends Expression<R, String> permits Column.OfText {
  Text(Term term) {
    super(term);
  }

  /** Whether this contains some text. */
  public final Condition<R> contains(String part) {
    return test(Operator.CONTAINS, literal(part));
  }

  /** Whether this starts with some text. */
  public final Condition<R> startsWith(String prefix) {
    return test(Operator.STARTS_WITH, literal(prefix));
  }

  /** Whether this ends with some text. */
  public final Condition<R> endsWith(String suffix) {
    return test(Operator.ENDS_WITH, literal(suffix));
  }

  /** This in lower case. */
  public final Text<R> toLowerCase() {
    return new Text<>(call(Operator.LOWER));
  }

  /** This in upper case. */
  public final Text<R> toUpperCase() {
    return new Text<>(call(Operator.UPPER));
  }

  /** This followed by some text. */
  public final Text<R> concat(String suffix) {
    return new Text<>(call(Operator.CONCAT, literal(suffix)));
  }

  /** This followed by another. */
  public final Text<R> concat(Expression<R, String> other) {
    return new Text<>(call(Operator.CONCAT, other.term));
  }

  /** The number of code points. */
  public final Numeric<R, Integer, Long> length() {
    return new Numeric<>(call(Operator.LENGTH, ColumnType.INT));
  }

  @Override
  public final Text<R> orElse(String value) {
    return new Text<>(super.orElse(value).term);
  }
}
