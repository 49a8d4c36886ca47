package dev.goose.internal.tables.duckdb;

import dev.goose.internal.tables.kernels.ParallelLoop;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that one attempt at a query has for its kernels. All queries share a third of it. */
public final class HeapSpace implements AutoCloseable {
  public static final long LIMIT = Runtime.getRuntime().maxMemory() / 3;

  private static final AtomicLong TAKEN = new AtomicLong();
  private static final int MOST_ROWS = 1 << 28;

  private final List<HeapColumn> columns = new ArrayList<>();
  private long taken;

  /** Says that the kernels cannot do some work, so the query must be written again without them. */
  public static final class DeclinedException extends SQLException {
    private static final long serialVersionUID = 1;

    DeclinedException(String reason) {
      super(reason);
    }
  }

  void allocate(List<HeapColumn> more, long rows) throws DeclinedException {
    if (rows > MOST_ROWS) {
      throw new DeclinedException("There are too many rows for an array");
    }
    take(rows * Long.BYTES * more.size());
    columns.addAll(more);
    // Clearing a long array takes as long as some kernels do.
    ParallelLoop threads =
        rows < ParallelLoop.BATCH_ROWS ? new ParallelLoop(Runnable::run, 1) : Database.threads();
    threads.forEach(more.size(), () -> i -> more.get(i).allocate((int) rows));
  }

  public void take(long bytes) throws DeclinedException {
    taken += bytes;
    if (TAKEN.addAndGet(bytes) > LIMIT) {
      throw new DeclinedException("The columns do not fit in the heap");
    }
  }

  void giveBack(long bytes) {
    taken -= bytes;
    TAKEN.addAndGet(-bytes);
  }

  @Override
  public void close() {
    columns.forEach(HeapColumn::free);
    giveBack(taken);
  }
}
