package dev.goose.execute;

import dev.goose.program.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The tallies of one thread in one pass, so that measuring takes no lock. */
final class Meter {
  private final @Nullable Tally[] byTask;
  private final ToDoubleFunction<Task> typicalSeconds;

  // Read by other threads only to show progress, where a stale figure does no harm.
  private long done;

  Meter(int tasks, ToDoubleFunction<Task> typicalSeconds) {
    byTask = new Tally[tasks];
    this.typicalSeconds = typicalSeconds;
  }

  Tally tally(Task task) {
    Tally tally = byTask[task.index()];
    if (tally == null) {
      tally = new Tally(task, typicalSeconds.applyAsDouble(task));
      byTask[task.index()] = tally;
    }
    return tally;
  }

  List<Tally> tallies() {
    List<Tally> tallies = new ArrayList<>();
    for (Tally tally : byTask) {
      if (tally != null) {
        tallies.add(tally);
      }
    }
    return tallies;
  }

  void countDone() {
    done++;
  }

  long done() {
    return done;
  }
}
