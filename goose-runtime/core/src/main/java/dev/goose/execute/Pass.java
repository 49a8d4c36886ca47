package dev.goose.execute;

import dev.goose.program.Program;
import dev.goose.program.Task;
import dev.goose.report.Progress;
import dev.goose.report.RunListener;
import dev.goose.schedule.Scheduler;
import dev.goose.schedule.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToDoubleFunction;

/** One pass as an executor sees it: a scheduler to draw jobs from, and a runner for each thread. */
public final class Pass {
  static final long PROGRESS_MILLIS = 100;

  final Scheduler scheduler;
  final Verdict verdict;
  final RunContext run;
  final Demands demands;

  private final Program program;
  private final RunListener watcher;
  private final ToDoubleFunction<Task> typicalSeconds;
  private final List<Meter> meters = new CopyOnWriteArrayList<>();
  private final long start = System.nanoTime();

  /**
   * Makes a pass for an executor to run.
   *
   * @param watcher who hears of its progress
   * @param typicalSeconds how long a task has taken before, or NaN
   */
  public Pass(
      Program program,
      Scheduler scheduler,
      RunContext run,
      Demands demands,
      RunListener watcher,
      ToDoubleFunction<Task> typicalSeconds) {
    this.program = program;
    this.scheduler = scheduler;
    this.verdict = scheduler.verdict();
    this.run = run;
    this.demands = demands;
    this.watcher = watcher;
    this.typicalSeconds = typicalSeconds;
  }

  /** Returns what each task cost on each thread, once the executor has returned. */
  public List<Tally> tallies() {
    List<Tally> tallies = new ArrayList<>();
    meters.forEach(meter -> tallies.addAll(meter.tallies()));
    return tallies;
  }

  /** Returns when attempts ran, once the executor has returned. */
  public List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    meters.forEach(meter -> spans.addAll(meter.spans()));
    return spans;
  }

  JobRunner newRunner(Host host) {
    Meter meter = new Meter(run.scratch.worker(), program.tasks().size(), typicalSeconds);
    meters.add(meter);
    return new JobRunner(this, meter, host);
  }

  void reportProgress() {
    long done = meters.stream().mapToLong(Meter::done).sum();
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    watcher.progressed(new Progress(program.name(), done, scheduler.knownCalls(), elapsed));
  }
}
