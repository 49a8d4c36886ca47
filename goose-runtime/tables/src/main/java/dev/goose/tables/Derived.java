package dev.goose.tables;

import dev.goose.internal.tables.expression.Term;

/** A column of {@code V} that is computed from a row of {@code R}, by {@link Expression#as}. */
@SuppressWarnings("UnusedTypeParameter") // They are for the compiler to check callers with.
public final class Derived<R, V> extends Assignment {
  Derived(String column, Term term) {
    super(column, term);
  }
}
