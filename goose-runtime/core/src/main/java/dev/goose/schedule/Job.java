package dev.goose.schedule;

import dev.goose.plan.WorkerSpec;
import dev.goose.program.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls to run in order on one worker, as the scheduler sees them: a rank, and what they wait for.
 */
public final class Job extends Reader implements Comparable<Job> {
  final Segment segment;
  final int index;

  /** How many of the stage's other jobs it still waits for. */
  int parentsLeft;

  /** The size of what those have made for it, while it waits only for other stages. */
  long idleBytes;

  /** The permit for the next call, once it has one. */
  Gates.@Nullable Permit permit;

  /** Made when the job is first handed out, and dropped when it ends. */
  @Nullable Calls calls;

  /** If it was split, the cell of the one call that it kept; otherwise -1. */
  int keptCell = -1;

  Job(Segment segment, int index) {
    this.segment = segment;
    this.index = index;
  }

  /** Returns the calls of a job that has been handed out. */
  public Calls calls() {
    return Objects.requireNonNull(calls);
  }

  /** Returns the calls of each job of a batch. */
  public static List<Calls> callsOf(List<Job> batch) {
    List<Calls> calls = new ArrayList<>(batch.size());
    batch.forEach(job -> calls.add(job.calls()));
    return calls;
  }

  /** Returns whether it was handed out with a permit, which binds it to the worker that asked. */
  public boolean hasPermit() {
    return permit != null;
  }

  /** Returns whether a worker could hold every remaining call. */
  public boolean fits(WorkerSpec worker) {
    return !segment.schedule.isGated()
        || remainingSteps().stream().allMatch(step -> worker.fits(step.policy().needs()));
  }

  /** Puts first the job that should start first. */
  @Override
  public int compareTo(Job other) {
    return segment == other.segment
        ? Integer.compare(index, other.index)
        : segment.rank == other.segment.rank
            ? Long.compare(segment.serial, other.segment.serial)
            : Long.compare(segment.rank, other.segment.rank);
  }

  @Override
  void ready() {
    segment.ready(this);
  }

  boolean isLoaded() {
    return calls != null;
  }

  List<Step> remainingSteps() {
    Rows code = segment.schedule.code;
    return calls == null
        ? segment.schedule.steps(code.start(index), code.end(index))
        : segment.schedule.steps(calls.cursor(), calls.end());
  }

  /**
   * Lets go of every value, saving first those that the run keeps whatever becomes of this pass.
   */
  void abandon() {
    if (calls != null) {
      if (keptCell < 0) {
        segment.salvage(this);
      }
      calls().unload();
    }
  }
}
