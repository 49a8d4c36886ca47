package dev.goose.internal.schedule;

import dev.goose.internal.program.Step;
import dev.goose.internal.stage.IntRows;
import dev.goose.plan.WorkerSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Calls to run in order on one worker, as the scheduler sees them: a rank, and what they wait for.
 */
public final class ScheduledJob extends SlotReader implements Comparable<ScheduledJob> {
  final StageExecution stage;
  final int index;

  /** How many of the stage's other jobs it still waits for. */
  int parentsLeft;

  /** The size of what those have made for it, while it waits only for other stages. */
  long idleBytes;

  /** The size of what has crossed between a wait and a core for it, until it is handed out. */
  long queuedBytes;

  /** The permit for the next call, once it has one. */
  Permits.@Nullable Permit permit;

  /** Made when the job is first handed out, and dropped when it ends. */
  @Nullable JobCursor calls;

  /** Whether it is away in a {@link JobGang}, and so is not to be queued when it becomes ready. */
  boolean inGang;

  /** The calls that a gang has shown a worker, which are those that it gets when it is loaded. */
  @Nullable JobCursor preview;

  /** If it was split, the cell of the one call that it kept; otherwise -1. */
  int keptCell = -1;

  ScheduledJob(StageExecution stage, int index) {
    this.stage = stage;
    this.index = index;
  }

  /** Returns the calls of a job that has been handed out. */
  public JobCursor calls() {
    return Objects.requireNonNull(calls);
  }

  /** Returns the calls of each job of a batch. */
  public static List<JobCursor> callsOf(List<ScheduledJob> batch) {
    List<JobCursor> calls = new ArrayList<>(batch.size());
    batch.forEach(job -> calls.add(job.calls()));
    return calls;
  }

  /** Returns whether it is one call that waits rather than computes, and so holds no core. */
  public boolean waits() {
    return stage.schedule.waits(index);
  }

  /** Returns whether it was handed out with a permit, which binds it to the worker that asked. */
  public boolean hasPermit() {
    return permit != null;
  }

  /** Returns whether any call of its stage may need a permit. */
  public boolean needsPermits() {
    return stage.schedule.needsPermits();
  }

  /** Returns how long the plan allows for it, or NaN if that is unknown. */
  public double predictedSeconds() {
    return stage.schedule.predictedSeconds(index);
  }

  /** Returns the step that it has a permit for, if it has one. */
  public Optional<Step> permittedStep() {
    return Optional.ofNullable(permit).map(Permits.Permit::step);
  }

  /** Returns whether a worker could hold every remaining call. */
  public boolean fits(WorkerSpec worker) {
    return !stage.schedule.needsPermits()
        || remainingSteps().stream().allMatch(step -> worker.fits(step.policy().needs()));
  }

  /** Puts first the job that should start first. */
  @Override
  public int compareTo(ScheduledJob other) {
    return stage == other.stage
        ? Integer.compare(index, other.index)
        : stage.rank == other.stage.rank
            ? Long.compare(stage.serial, other.stage.serial)
            : Long.compare(stage.rank, other.stage.rank);
  }

  @Override
  void ready() {
    stage.ready(this);
  }

  /** Returns whether it reads no other job of its stage. */
  boolean startsAKey() {
    return stage.schedule.links.parents().count(index) == 0;
  }

  boolean isLoaded() {
    return calls != null;
  }

  Step nextStep() {
    return calls == null ? stage.schedule.stepAt(stage.schedule.code.start(index)) : calls.step();
  }

  List<Step> remainingSteps() {
    IntRows code = stage.schedule.code;
    return calls == null
        ? stage.schedule.steps(code.start(index), code.end(index))
        : stage.schedule.steps(calls.cursor(), calls.end());
  }

  /**
   * Lets go of every value, saving first those that the run keeps whatever becomes of this pass.
   */
  void abandon() {
    if (calls != null) {
      if (keptCell < 0) {
        stage.keepFinishedExports(this);
      }
      calls().unload();
    }
  }
}
