package dev.goose.execute;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Value;
import dev.goose.program.Agenda;
import dev.goose.program.Operation;
import dev.goose.program.Port;
import dev.goose.program.Program;
import dev.goose.program.Step;
import dev.goose.program.Task;
import dev.goose.report.Progress;
import dev.goose.report.RunListener;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
import dev.goose.storage.Deferred;
import dev.goose.storage.Lease;
import dev.goose.storage.StorageOptions;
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

  /**
   * What another JVM needs in order to make the same program.
   *
   * @hidden
   */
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
   * @hidden
   */
  public record Setting(
      Source source,
      List<@Nullable Object> constants,
      RunContext run,
      @Nullable RunListener listener,
      RunListener watcher) {}

  /**
   * What runners in another JVM need to know. The sets are of steps, but for the ports requested.
   *
   * @hidden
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
  private final Agenda agenda;
  private final Scheduler scheduler;
  private final Bench bench;
  private final long start = System.nanoTime();
  private final AtomicLong doneElsewhere = new AtomicLong();
  private final List<Tally> talliesElsewhere = new ArrayList<>();
  private final List<Span> spansElsewhere = new ArrayList<>();
  private volatile Verdict verdict;

  /**
   * Makes a pass for an executor to run, given how long each task has taken before, or NaN.
   *
   * @hidden
   */
  public Pass(
      Setting setting,
      Agenda agenda,
      Scheduler scheduler,
      Demands demands,
      ToDoubleFunction<Task> typicalSeconds) {
    this.setting = setting;
    this.agenda = agenda;
    this.scheduler = scheduler;
    bench = new Bench(agenda.program(), setting.run(), demands, typicalSeconds);
    verdict = scheduler.verdict();
  }

  /**
   * Returns where to draw jobs from.
   *
   * @hidden
   */
  public Scheduler scheduler() {
    return scheduler;
  }

  /**
   * Returns what the jobs are part of.
   *
   * @hidden
   */
  public Program program() {
    return bench.program;
  }

  /**
   * Returns what the run gave this pass.
   *
   * @hidden
   */
  public Setting setting() {
    return setting;
  }

  /**
   * Returns what the run's passes share.
   *
   * @hidden
   */
  public RunContext run() {
    return setting.run();
  }

  /**
   * Returns how the jobs end or, once they have completed, how the delivery of outputs does.
   *
   * @hidden
   */
  public Verdict verdict() {
    return verdict;
  }

  /**
   * Moves on from running jobs to fetching outputs, which can also fail or be cancelled.
   *
   * @hidden
   */
  public void beginDelivery() {
    verdict = new Verdict(agenda::tolerates);
  }

  /**
   * Returns what an {@link Outpost} of this pass is opened with.
   *
   * @hidden
   */
  public Brief brief() {
    BitSet critical = new BitSet();
    agenda.steps().forEach(step -> critical.set(step.index(), !agenda.tolerates(step)));
    StorageOptions storage = run().scratch.options();
    return new Brief(
        critical,
        bench.demands.steps,
        bench.demands.requested,
        program().tasks().stream().mapToDouble(bench.typicalSeconds).toArray(),
        run().firstBackOff,
        run().cacheFolder.toString(),
        storage.budget(),
        storage.pruning(),
        setting.listener() != null);
  }

  /**
   * Visits the name and value of each input and override that is not null.
   *
   * @hidden
   */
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
   *
   * @hidden
   */
  public List<@Nullable Object> constantsForReaders() {
    List<@Nullable Object> constants = new ArrayList<>(setting.constants());
    for (Step step : program().steps().subList(0, constants.size())) {
      int position = ((Operation.Constant) step.operation()).position();
      Port port = step.writes().get(0);
      if (constants.get(position) instanceof Deferred deferred
          && !bench.demands.of(port).requested()) {
        constants.set(position, Handle.valueOf(bench.handle(port, deferred, List.of())));
      }
    }
    return constants;
  }

  /**
   * Returns the handle of a port's value that has been fetched to here, with its files.
   *
   * @hidden
   */
  public Object handleOf(Port port, @Nullable Object value, List<Lease> files) {
    return bench.handle(port, value, files);
  }

  /**
   * Waits for the verdict, ticking and telling of progress, and then has the pass withdrawn. An
   * interrupt cancels it, and stays set.
   */
  public void supervise(Runnable tick, Withdrawal withdrawal) {
    boolean interrupted = false;
    try {
      long reported = 0;
      for (long elapsed = 0; !verdict.await(tickMillis(elapsed)); ) {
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
      verdict.end(new Verdict.Cancelled());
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

  /**
   * Counts calls that were settled in another JVM.
   *
   * @hidden
   */
  public void countDone(int calls) {
    doneElsewhere.addAndGet(calls);
  }

  /**
   * Adds what another JVM measured, with its spans timed from the start of the run.
   *
   * @hidden
   */
  public void include(List<Tally> tallies, List<Span> spans) {
    long origin = System.nanoTime() - (long) (run().scratch.now() * 1e9);
    talliesElsewhere.addAll(tallies);
    spans.forEach(span -> spansElsewhere.add(span.shifted(origin)));
  }

  /**
   * Returns what each task cost on each thread, once the executor has concluded.
   *
   * @hidden
   */
  public List<Tally> tallies() {
    List<Tally> tallies = bench.tallies();
    tallies.addAll(talliesElsewhere);
    return tallies;
  }

  /**
   * Returns when attempts ran, once the executor has concluded.
   *
   * @hidden
   */
  public List<Span> spans() {
    List<Span> spans = bench.spans();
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

  JobRunner newRunner(Host host) {
    return new JobRunner(bench, scheduler.verdict(), bench.newMeter(), host, setting.listener());
  }

  void reportProgress() {
    long done = bench.done() + doneElsewhere.get();
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    setting
        .watcher()
        .progressed(new Progress(program().name(), done, scheduler.knownCalls(), elapsed));
  }
}
