package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import dev.goose.tables.HeapSpace.DeclinedException;
import dev.goose.tables.kernels.Threads;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;

/** Brings some relations' columns into the heap, and runs a kernel that fills their outputs. */
final class KernelStep implements Database.Step {
  /** What a kernel may need besides its columns, for its partitions and for sorting. */
  private static final int WORKING_BYTES_A_ROW = 24;

  final String operation;

  private final HeapSpace space;
  private final List<HeapRows> sides;
  private final Consumer<Threads> kernel;
  private final Database.Run transfer;
  private boolean hashesDiffer;
  private double seconds;

  KernelStep(
      String operation, Sql sql, HeapSpace space, List<HeapRows> sides, Consumer<Threads> kernel) {
    this.operation = operation;
    this.space = space;
    this.sides = sides;
    this.kernel = kernel;
    HeapRows first = sides.get(0);
    transfer =
        sql.run(
            "SELECT count(*) = count(DISTINCT h), sum(n) FROM (SELECT %s AS h, sum(n) AS n FROM (%s)%s)"
                .formatted(
                    first.hash(),
                    sides.stream().map(HeapRows::transfer).collect(joining(" UNION ALL ")),
                    Sql.clause(" GROUP BY ", first.keyNames())),
            row -> hashesDiffer = row.getBoolean(1));
  }

  /** Returns the kernel's own time, over all its threads. */
  double seconds() {
    return seconds;
  }

  @Override
  public void on(DuckDBConnection connection, Consumer<Database.Stop> running) throws SQLException {
    HeapColumn.register(connection);
    try {
      long working = allocate(connection, running) * WORKING_BYTES_A_ROW;
      space.take(working);
      transfer.on(connection, running);
      List<HeapColumn> inputs = sides.stream().flatMap(side -> side.inputs().stream()).toList();
      if (!hashesDiffer || !inputs.stream().allMatch(HeapColumn::isFaithful)) {
        throw new DeclinedException("Two values would be taken for each other");
      }
      compute(running);
      inputs.forEach(space::free);
      space.giveBack(working);
    } catch (ArithmeticException | OutOfMemoryError e) {
      // DuckDB sums in more bits, and can spill.
      throw new DeclinedException(e.toString());
    }
  }

  /** Makes room for every column, and returns the number of rows. */
  private long allocate(DuckDBConnection connection, Consumer<Database.Stop> running)
      throws SQLException {
    long all = 0;
    for (HeapRows side : sides) {
      long[] rows = {0};
      new Database.Run(side.positions(), List.of(), row -> rows[0] = row.getLong(1))
          .on(connection, running);
      for (HeapColumn column : side.inputs()) {
        space.allocate(column, rows[0]);
      }
      for (HeapColumn column : side.outputs()) {
        space.allocate(column, rows[0]);
      }
      all += rows[0];
    }
    return all;
  }

  private void compute(Consumer<Database.Stop> running) throws SQLException {
    Threads threads = Database.threads();
    running.accept(threads::stop);
    long start = System.nanoTime();
    kernel.accept(threads);
    seconds = (System.nanoTime() - start) / 1e9 + threads.helpedSeconds();
    if (threads.isStopped()) {
      throw new SQLException("Interrupted");
    }
  }
}
