package dev.goose.internal.schedule;

import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The unfinished jobs that have had to back off. While they hold much, as in an outage, jobs that
 * would only load more keys are held back.
 */
final class RetryingJobs {
  private final int cores;
  private final Consumer<ScheduledJob> onReady;
  private final Map<ScheduledJob, Long> bytesByJob = new HashMap<>();
  private final List<ScheduledJob> heldBack = new ArrayList<>();
  private long bytes;

  RetryingJobs(int cores, Consumer<ScheduledJob> onReady) {
    this.cores = cores;
    this.onReady = onReady;
  }

  /** Counts the values that a job alone keeps alive, until it is removed. */
  void add(ScheduledJob job) {
    double[] own = {0};
    job.calls().forEachHeld(handle -> own[0] += Handle.soleBytesOf(handle));
    bytes += (long) own[0] - Objects.requireNonNullElse(bytesByJob.put(job, (long) own[0]), 0L);
    releaseIfRoom();
  }

  void remove(ScheduledJob job) {
    if (!bytesByJob.isEmpty()) {
      bytes -= Objects.requireNonNullElse(bytesByJob.remove(job), 0L);
      releaseIfRoom();
    }
  }

  /** Parks a ready job if it would start on new values, and returns whether it did. */
  boolean holdBack(ScheduledJob job) {
    return holdMuch() && job.startsAKey() && heldBack.add(job);
  }

  /** A few keys that keep failing must not stop the others, however large they are. */
  private boolean holdMuch() {
    return bytes > StageExecution.MOST_IDLE_BYTES && bytesByJob.size() > cores;
  }

  private void releaseIfRoom() {
    if (!holdMuch()) {
      heldBack.forEach(onReady);
      heldBack.clear();
    }
  }
}
