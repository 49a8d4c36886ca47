package dev.goose.tables;

import dev.goose.internal.tables.query.Plan;

/** How {@link Table#asOfJoin} finds the nearest row, as {@link Expression#atOrAfter} does. */
@SuppressWarnings("UnusedTypeParameter") // They are for the compiler to check callers with.
public final class AsOf<L, R> {
  final Plan.JoinKey key;

  AsOf(Plan.JoinKey key) {
    this.key = key;
  }
}
