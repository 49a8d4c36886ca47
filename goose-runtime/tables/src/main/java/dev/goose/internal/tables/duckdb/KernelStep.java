package dev.goose.internal.tables.duckdb;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.tables.duckdb.HeapSpace.DeclinedException;
import dev.goose.internal.tables.kernels.ParallelLoop;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** Brings some relations' columns into the heap, and runs a kernel that fills their outputs. */
public final class KernelStep implements Database.Action {
  /** What a kernel may need besides its columns, for its partitions and for sorting. */
  private static final int WORKING_BYTES_A_ROW = 32;

  /** DuckDB gives each thread this many rows at a time. */
  private static final int ROW_GROUP = 122_880;

  private final String name;
  private final HeapSpace space;
  private final List<HeapRows.Batch> sides;
  private final Consumer<ParallelLoop> kernel;
  private long rows;

  /** The name is the one that a profile shows. */
  public KernelStep(
      String name, HeapSpace space, List<HeapRows.Batch> sides, Consumer<ParallelLoop> kernel) {
    this.name = name;
    this.space = space;
    this.sides = sides;
    this.kernel = kernel;
  }

  /**
   * Returns the time that it took over all threads, supposing that all which had rows were busy.
   */
  public Timings.Operation timing(double elapsedSeconds) {
    long busy = Math.min(Database.threads().count(), rows / ROW_GROUP + 1);
    return new Timings.Operation(name, (double) busy * elapsedSeconds);
  }

  @Override
  public void on(DuckDBConnection connection, Consumer<Database.Stop> running) throws SQLException {
    HeapColumn.register(connection);
    try {
      for (HeapRows.Batch side : sides) {
        transfer(side, connection, running);
      }
      String shared =
          sides.stream()
              .map(HeapRows.Batch::hashes)
              .collect(joining(" UNION ", "SELECT count(*) - count(DISTINCT h) FROM (", ")"));
      if (number(shared, connection, running) > 0) {
        throw new DeclinedException("Two keys have the same hash");
      }
      space.take(rows * WORKING_BYTES_A_ROW);
      ParallelLoop threads = Database.threads();
      running.accept(threads::stop);
      kernel.accept(threads);
      space.giveBack(rows * WORKING_BYTES_A_ROW);
    } catch (CancellationException e) {
      throw new SQLException("Interrupted", e);
    } catch (ArithmeticException | OutOfMemoryError e) {
      // DuckDB sums in more bits, and can spill.
      throw new DeclinedException(e.toString());
    }
  }

  private void transfer(
      HeapRows.Batch side, DuckDBConnection connection, Consumer<Database.Stop> running)
      throws SQLException {
    long positions = number(side.count(), connection, running);
    rows += positions;
    space.allocate(
        Stream.concat(side.inputs().stream(), side.outputs().stream()).toList(), positions);
    if (!side.inputs().isEmpty()) {
      side.transfer().on(connection, running);
    }
    if (!side.inputs().stream().allMatch(HeapColumn::isLossless)) {
      throw new DeclinedException("A value would be taken for null");
    }
  }

  private static long number(
      String query, DuckDBConnection connection, Consumer<Database.Stop> running)
      throws SQLException {
    long[] number = {0};
    new Database.Run(query, List.of(), row -> number[0] = row.getLong(1)).on(connection, running);
    return number[0];
  }
}
