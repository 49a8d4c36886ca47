package dev.goose.tables;

import dev.goose.internal.tables.query.Plan;

/** A key on which rows of {@code L} join rows of {@code R}, by {@link Expression#matches}. */
@SuppressWarnings("UnusedTypeParameter") // They are for the compiler to check callers with.
public final class Match<L, R> {
  final Plan.JoinKey key;

  Match(Plan.JoinKey key) {
    this.key = key;
  }
}
