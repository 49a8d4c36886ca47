package dev.goose.tables;

import dev.goose.internal.tables.expression.Term;

/** A column of {@code V} that is computed from many rows of {@code R}, by {@link Aggregate#as}. */
@SuppressWarnings("UnusedTypeParameter") // They are for the compiler to check callers with.
public final class Aggregated<R, V> extends Assignment {
  Aggregated(String column, Term term) {
    super(column, term);
  }
}
