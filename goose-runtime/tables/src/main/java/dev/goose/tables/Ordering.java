package dev.goose.tables;

/** A key to sort rows of {@code R} by, such as {@link Expression#ascending()}. */
@SuppressWarnings("UnusedTypeParameter") // They are for the compiler to check callers with.
public final class Ordering<R> {
  final Plan.SortKey key;

  Ordering(Plan.SortKey key) {
    this.key = key;
  }
}
