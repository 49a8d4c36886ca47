package dev.goose.internal.tables.expression;

import java.util.function.UnaryOperator;

/** A term to order rows by. */
public record SortKey(Term term, boolean descending) {
  public SortKey with(UnaryOperator<Term> change) {
    return new SortKey(change.apply(term), descending);
  }

  @Override
  public String toString() {
    return term + (descending ? " descending" : "");
  }
}
