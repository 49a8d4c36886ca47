package dev.goose.tables;

import dev.goose.internal.tables.duckdb.HeapSpace;

/** What computes windows and as-of joins, which depends on whether the heap has room. */
enum Engine {
  KERNELS,
  DUCKDB;

  void run(Runnable test) {
    try (HeapSpace space = new HeapSpace()) {
      space.take(this == DUCKDB ? HeapSpace.LIMIT : 0);
      test.run();
    } catch (HeapSpace.DeclinedException e) {
      throw new AssertionError("An earlier query has not given its space back", e);
    }
  }
}
