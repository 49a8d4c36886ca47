package dev.goose.internal.schedule;

import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.StorageOptions;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/**
 * Decides whether a call may write its files now. It may if they fit, and the calls planned before
 * it could then still run one by one, so that running ahead never takes the room that they need.
 */
public final class StorageBudget {
  private static final int FURTHEST_AHEAD = 10_000;

  private final CulledProgram culled;
  private final long limit;
  private final LongSupplier bytesOnDisk;
  private final ToDoubleFunction<TaskId> remembered;
  private final Map<TaskId, DoubleSummaryStatistics> seen = new HashMap<>();
  private final int[] readers;
  private double reserved;
  private int writing;
  private int writingUnknown;

  /**
   * Sets a budget for one pass.
   *
   * @param remembered the size of a task's result in earlier runs, or NaN
   */
  public StorageBudget(
      CulledProgram culled,
      long limit,
      LongSupplier bytesOnDisk,
      ToDoubleFunction<TaskId> remembered) {
    this.culled = culled;
    this.limit = limit;
    this.bytesOnDisk = bytesOnDisk;
    this.remembered = remembered;
    readers = new int[isLimited() ? culled.program().ports().size() : 0];
    if (isLimited()) {
      culled.steps().forEach(step -> step.reads().forEach(port -> readers[port.index()]++));
    }
  }

  long limit() {
    return limit;
  }

  /** Returns a budget for the same pass on a worker that has a disk of its own. */
  StorageBudget on(WorkerCapacity.Disk disk) {
    return new StorageBudget(culled, Math.min(limit, disk.budget()), disk.bytes(), remembered);
  }

  private boolean isLimited() {
    return limit != StorageOptions.UNLIMITED;
  }

  boolean admits(ScheduledJob job) {
    if (!isLimited()) {
      return true;
    }
    double need = most(job.nextStep());
    if (writingUnknown > 0 || (Double.isNaN(need) && writing > 0)) {
      return false; // A call of unknown size writes alone.
    }
    double level = bytesOnDisk.getAsLong() + reserved + (Double.isNaN(need) ? 0 : need);
    int first = job.stage.firstUnfinished();
    if (level > limit || job.index - first > FURTHEST_AHEAD) {
      return false;
    }
    for (int index = first; index < job.index; index++) {
      ScheduledJob earlier = job.stage.job(index);
      List<Step> steps = earlier == null ? List.of() : earlier.remainingSteps();
      Permits.Permit permit = earlier == null ? null : earlier.permit;
      for (int i = 0; i < steps.size(); i++) {
        boolean alreadyReserved = i == 0 && permit != null && permit.step().equals(steps.get(0));
        level += alreadyReserved ? 0 : most(steps.get(i));
        if (Double.isNaN(level) || level > limit) {
          return false;
        }
        level -= freedBy(steps.get(i));
      }
    }
    return true;
  }

  /** Sets room aside for a call, and returns how much, for {@link #settle}. */
  double reserve(Step step) {
    double bytes = most(step);
    count(bytes, 1);
    return bytes;
  }

  /** Gives back what was set aside for a call, and learns what it wrote, unless that is NaN. */
  void settle(Step step, double reservation, double written) {
    count(reservation, -1);
    if (!Double.isNaN(written) && step.operation() instanceof Operation.Call call) {
      seen.computeIfAbsent(call.task(), unused -> new DoubleSummaryStatistics()).accept(written);
    }
  }

  private void count(double bytes, int sign) {
    writing += sign;
    if (Double.isNaN(bytes)) {
      writingUnknown += sign;
    } else {
      reserved += sign * bytes;
    }
  }

  /** Returns the most that a call is expected to write, or NaN if nothing says. */
  private double most(Step step) {
    if (!(step.operation() instanceof Operation.Call call) || !call.policy().writesFiles()) {
      return 0;
    }
    DoubleSummaryStatistics sizes = seen.get(call.task());
    return sizes == null ? Math.ceil(remembered.applyAsDouble(call.task())) : sizes.getMax();
  }

  /** Returns the least that goes when a call ends: the files that it alone reads. */
  private double freedBy(Step step) {
    double bytes = 0;
    for (Port port : step.reads()) {
      boolean sole = readers[port.index()] == 1 && port.space().equals(step.space());
      if (sole
          && !culled.retains(port.index())
          && port.step().writes().size() == 1
          && port.step().operation() instanceof Operation.Call call) {
        DoubleSummaryStatistics sizes = seen.get(call.task());
        bytes += sizes == null ? 0 : sizes.getMin();
      }
    }
    return bytes;
  }
}
