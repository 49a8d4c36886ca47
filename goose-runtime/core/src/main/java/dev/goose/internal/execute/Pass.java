package dev.goose.internal.execute;

import dev.goose.flow.Blueprint;
import dev.goose.internal.flow.Value;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.internal.store.Handle;
import dev.goose.report.Progress;
import dev.goose.report.RunListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One pass as an executor sees it: a scheduler to draw jobs from, and what their runners need. */
public final class Pass {
  /** How long an interrupted task is given to stop. */
  public static final long GRACE_MILLIS = 500;

  static final long PROGRESS_MILLIS = 100;

  /** What another JVM needs in order to make the same program. */
  public record Source(Blueprint<?> blueprint, List<Value> overridden) {
    public Program compile() {
      return Program.of(blueprint, overridden);
    }
  }

  /**
   * What a run gives each of its passes.
   *
   * @param constants the flow's inputs, then its overrides
   * @param listener who hears about each attempt, if anyone does
   * @param watcher who hears of progress
   */
  public record Setting(
      Source source,
      List<@Nullable Object> constants,
      RunContext run,
      @Nullable RunListener listener,
      RunListener watcher) {}

  /**
   * What runners in another JVM need to know. The sets are of steps, but for the ports requested.
   */
  @SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
  public record Brief(
      BitSet critical,
      BitSet stepsToCome,
      BitSet requested,
      double[] typicalSeconds,
      Duration backOff,
      String cacheFolder,
      long storageBudget,
      boolean pruning,
      boolean listening) {
    /** Returns who is still to read each port. */
    public Demands demands(Program program) {
      return new Demands(program, stepsToCome, requested, new BitSet());
    }
  }

  /** Takes an ended pass off an executor's workers. */
  public interface Withdrawal {
    /** Stops the workers, and gives them a little while to do so. */
    void run() throws InterruptedException;
  }

  private final Setting setting;
  private final CulledProgram culled;
  private final Scheduler scheduler;
  private final PassContext context;
  private final long start = System.nanoTime();
  private final AtomicLong doneElsewhere = new AtomicLong();
  private final List<TaskMetrics> talliesElsewhere = new ArrayList<>();
  private final List<AttemptSpan> spansElsewhere = new ArrayList<>();
  private volatile PassStatus status;

  /** Makes a pass for an executor to run, given how long each task has taken before, or NaN. */
  public Pass(
      Setting setting,
      CulledProgram culled,
      Scheduler scheduler,
      Demands demands,
      ToDoubleFunction<TaskId> typicalSeconds) {
    this.setting = setting;
    this.culled = culled;
    this.scheduler = scheduler;
    context = new PassContext(culled.program(), setting.run(), demands, typicalSeconds);
    status = scheduler.status();
  }

  /** Returns where to draw jobs from. */
  public Scheduler scheduler() {
    return scheduler;
  }

  /** Returns what the jobs are part of. */
  public Program program() {
    return context.program;
  }

  /** Returns what the run gave this pass. */
  public Setting setting() {
    return setting;
  }

  /** Returns what the run's passes share. */
  public RunContext run() {
    return setting.run();
  }

  /** Returns how the jobs end or, once they have completed, how the delivery of outputs does. */
  public PassStatus status() {
    return status;
  }

  /** Moves on from running jobs to fetching outputs, which can also fail or be cancelled. */
  public void beginDelivery() {
    status = new PassStatus(culled::tolerates);
  }

  /** Returns what an {@link WorkerPass} of this pass is opened with. */
  public Brief brief() {
    BitSet critical = new BitSet();
    culled.steps().forEach(step -> critical.set(step.index(), !culled.tolerates(step)));
    StorageOptions storage = run().scratch.options();
    return new Brief(
        critical,
        context.demands.steps,
        context.demands.requested,
        program().tasks().stream().mapToDouble(context.typicalSeconds).toArray(),
        run().firstBackOff,
        run().cacheFolder.toString(),
        storage.budget(),
        storage.pruning(),
        setting.listener() != null);
  }

  /** Visits the name and value of each input and override that is not null. */
  public void forEachConstant(BiConsumer<String, Object> visit) {
    for (Step step : program().steps().subList(0, setting.constants().size())) {
      Object value = setting.constants().get(((Operation.Constant) step.operation()).position());
      if (value != null) {
        visit.accept(step.name(), value);
      }
    }
  }

  /**
   * Returns the constants, with each that is deferred made to suit its readers until the run
   * closes.
   */
  public List<@Nullable Object> constantsForReaders() {
    List<@Nullable Object> constants = new ArrayList<>(setting.constants());
    for (Step step : program().steps().subList(0, constants.size())) {
      int position = ((Operation.Constant) step.operation()).position();
      Port port = step.writes().get(0);
      if (constants.get(position) instanceof Deferred deferred
          && !context.demands.of(port).requested()) {
        constants.set(position, Handle.valueOf(context.handle(port, deferred, List.of())));
      }
    }
    return constants;
  }

  /** Returns the handle of a port's value that has been fetched to here, with its files. */
  public Object handleOf(Port port, @Nullable Object value, List<Lease> files) {
    return context.handle(port, value, files);
  }

  /**
   * Waits for the verdict, ticking and telling of progress, and then has the pass withdrawn. An
   * interrupt cancels it, and stays set.
   */
  public void supervise(Runnable tick, Withdrawal withdrawal) {
    boolean interrupted = false;
    try {
      long reported = 0;
      for (long elapsed = 0; !status.await(tickMillis(elapsed)); ) {
        tick.run();
        elapsed = TimeUnit.NANOSECONDS.toMillis(ageNanos());
        if (elapsed - reported >= PROGRESS_MILLIS) {
          reportProgress();
          reported = elapsed;
        }
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      status.end(new PassStatus.Cancelled());
      try {
        withdrawal.run();
      } catch (InterruptedException e) {
        interrupted = true;
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Counts calls that were settled in another JVM. */
  public void countDone(int calls) {
    doneElsewhere.addAndGet(calls);
  }

  /** Adds what another JVM measured, with its spans timed from the start of the run. */
  public void include(List<TaskMetrics> tallies, List<AttemptSpan> spans) {
    long origin = System.nanoTime() - (long) (run().scratch.now() * 1e9);
    talliesElsewhere.addAll(tallies);
    spans.forEach(span -> spansElsewhere.add(span.shifted(origin)));
  }

  /** Returns what each task cost on each thread, once the executor has concluded. */
  public List<TaskMetrics> tallies() {
    List<TaskMetrics> tallies = context.tallies();
    tallies.addAll(talliesElsewhere);
    return tallies;
  }

  /** Returns when attempts ran, once the executor has concluded. */
  public List<AttemptSpan> spans() {
    List<AttemptSpan> spans = context.spans();
    spans.addAll(spansElsewhere);
    return spans;
  }

  /**
   * An idle worker waits for a tick to be given a stuck job's calls, so ticks start close together.
   */
  private static long tickMillis(long elapsedMillis) {
    return Math.max(1, Math.min(PROGRESS_MILLIS / 2, elapsedMillis / 32));
  }

  long ageNanos() {
    return System.nanoTime() - start;
  }

  JobRunner newRunner(RunnerHost host) {
    return new JobRunner(
        context, scheduler.status(), context.newThreadMetrics(), host, setting.listener());
  }

  void reportProgress() {
    long done = context.done() + doneElsewhere.get();
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    setting
        .watcher()
        .progressed(new Progress(program().name(), done, scheduler.knownCalls(), elapsed));
  }
}
