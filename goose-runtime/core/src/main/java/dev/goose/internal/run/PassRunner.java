package dev.goose.internal.run;

import dev.goose.GooseException;
import dev.goose.TaskFailedException;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.PassContext;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.memory.Headroom;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.RetainedValues;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.schedule.StorageBudget;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.plan.WorkerSpec;
import dev.goose.report.Report;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one run's passes, one at a time. It gives each a planner and a scheduler, hands it to the
 * backend, and turns a bad ending into an exception.
 */
final class PassRunner {
  private final Settings settings;
  private final Pass.Source source;
  private final List<@Nullable Object> constants;
  private final RunContext context;
  private final RunRecord record;
  private final boolean lazy;
  private final Supplier<Report> report;

  /** The constants as tasks get them, which the first pass decides. */
  private @Nullable List<@Nullable Object> supplied;

  private volatile @Nullable Pass current;
  private volatile boolean cancelled;

  PassRunner(
      Settings settings,
      Pass.Source source,
      List<@Nullable Object> constants,
      RunContext context,
      RunRecord record,
      boolean lazy,
      Supplier<Report> report) {
    this.settings = settings;
    this.source = source;
    this.constants = constants;
    this.context = context;
    this.record = record;
    this.lazy = lazy;
    this.report = report;
  }

  /**
   * Runs a pass, and returns what a reader takes from its values before they are let go.
   *
   * @param last whether it answers a request, rather than finds out what the cache's keys rest on
   */
  <T> T run(
      RequestPlan plan,
      RetainedValues values,
      @Nullable CacheActions actions,
      boolean last,
      Function<Pass, T> reader) {
    List<WorkerSpec> workers =
        settings
            .backend()
            .awaitWorkers(plan.needs.keySet(), new ExpectedDemand(plan, settings), () -> cancelled);
    NeedsCheck.check(plan, workers, settings.backend().adviceOnNeeds());
    PassPlanner planner =
        new PassPlanner(plan, settings, settings.backend().cluster(workers), actions);
    Pass pass = newPass(plan, values, planner);
    current = pass;
    record.started(planner);
    context.clock().resume();
    boolean goesOn = false;
    try {
      checkNotCancelled();
      if (supplied == null) {
        supplied = pass.constantsForReaders();
      }
      pass.scheduler().start(supplied);
      settings.backend().execute(pass);
      check(pass);
      pass.beginDelivery();
      checkNotCancelled(); // A cancel may have ended the status that has just been replaced.
      T taken = reader.apply(pass);
      goesOn = !last;
      return taken;
    } finally {
      current = null;
      Headroom.await();
      pass.status().end(new PassStatus.Cancelled());
      if (lazy || !last) {
        values.keepOnly(plan.kept);
      }
      settings.backend().endPass(pass);
      pass.context().publishMeasurements();
      context.clock().pause();
      context.events().accept(new RunEvent.PassEnded());
      if (!goesOn) {
        context.events().accept(new RunEvent.RequestEnded(report));
      }
    }
  }

  /** Returns a handle in this JVM, with a hold for the caller, to a value that a pass has left. */
  Object fetch(Pass pass, Object handle) {
    Object local = settings.backend().fetch(pass, handle);
    if (pass.status().hasEnded()) {
      check(pass);
    }
    return local;
  }

  /** Ends the running pass and all later ones. Safe on any thread. */
  void cancel() {
    cancelled = true;
    Pass pass = current;
    if (pass != null) {
      pass.status().end(new PassStatus.Cancelled());
    }
  }

  CancellationException cancellation() {
    return new CancellationException("The run of " + source.blueprint().name() + " was cancelled");
  }

  private Pass newPass(RequestPlan plan, RetainedValues values, PassPlanner planner) {
    StorageOptions storage = settings.storage();
    var budget =
        new StorageBudget(
            plan.culled, storage.budget(), context.scratch()::bytes, planner::typicalBytes);
    var scheduler =
        new Scheduler(
            plan.culled,
            values,
            planner,
            budget,
            context.abandoned(),
            context.events(),
            planner.cluster(),
            !storage.ordering(),
            settings.runOptions().keepGoing());
    var runners =
        new PassContext(plan.culled.program(), context, plan.demands, planner.taskCosts(), null);
    return new Pass(source, constants, context, plan.culled, scheduler, runners);
  }

  private void checkNotCancelled() {
    if (cancelled) {
      throw cancellation();
    }
  }

  private void check(Pass pass) {
    PassStatus.Ending ending = pass.status().ending();
    if (ending instanceof PassStatus.TaskFailed failed) {
      throw new TaskFailedException(failed.failure());
    } else if (ending instanceof PassStatus.Crashed crashed) {
      Throwable cause = crashed.cause();
      if (cause instanceof OutOfMemoryError) {
        throw new GooseException(
            "The run of %s stopped: the heap of %s ran out between tasks. Something that GOOSE cannot spill fills it; give Java more with -Xmx.%s"
                .formatted(
                    pass.program().name(),
                    Quantities.formatBytes((double) Heap.SIZE),
                    Heap.JVM.obstacles()),
            cause);
      }
      throw new GooseException(
          "The run of %s stopped: %s"
              .formatted(
                  pass.program().name(),
                  cause instanceof GooseException ? cause.getMessage() : cause),
          cause);
    } else if (!(ending instanceof PassStatus.Completed)) {
      throw cancellation();
    }
  }
}
