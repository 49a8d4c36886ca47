package dev.goose.internal.dispatch;

import dev.goose.flow.Blueprint;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.PassContext;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.flow.Value;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.store.Handle;
import dev.goose.report.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One pass over a program, as its driver sees it: a scheduler, and what its jobs need to run. */
public final class Pass {
  private static final long PROGRESS_NANOS = 100_000_000;

  /** What another JVM needs in order to make the same program. */
  public record Source(Blueprint<?> blueprint, List<Value> overridden) {
    public Program compile() {
      return Program.of(blueprint, overridden);
    }
  }

  private final Source source;
  private final List<@Nullable Object> constants;
  private final RunContext run;
  private final CulledProgram culled;
  private final Scheduler scheduler;
  private final PassContext context;
  private final long start = System.nanoTime();
  private final AtomicLong settledElsewhere = new AtomicLong();
  private long progressReportedAt;
  private volatile PassStatus status;

  /**
   * Makes a pass for a backend to run.
   *
   * @param constants the flow's inputs, then its overrides
   */
  public Pass(
      Source source,
      List<@Nullable Object> constants,
      RunContext run,
      CulledProgram culled,
      Scheduler scheduler,
      PassContext context) {
    this.source = source;
    this.constants = constants;
    this.run = run;
    this.culled = culled;
    this.scheduler = scheduler;
    this.context = context;
    status = scheduler.status();
  }

  public Source source() {
    return source;
  }

  public List<@Nullable Object> constants() {
    return constants;
  }

  public RunContext run() {
    return run;
  }

  public CulledProgram culled() {
    return culled;
  }

  public Program program() {
    return culled.program();
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public PassContext context() {
    return context;
  }

  /** Returns how the jobs end or, once they have completed, how the delivery of outputs does. */
  public PassStatus status() {
    return status;
  }

  /** Moves on from running jobs to fetching outputs, which can also fail or be cancelled. */
  public void beginDelivery() {
    status = new PassStatus(culled::tolerates, false, run.events());
  }

  /** Ends the pass with a fault that is no task's. */
  public void crash(Throwable fault) {
    status.crash(fault);
  }

  /** Visits the port and value of each input and override that is not null, in order. */
  public void forEachConstant(BiConsumer<Port, Object> visit) {
    for (int i = 0; i < constants.size(); i++) {
      Object value = constants.get(i);
      if (value != null) {
        visit.accept(program().steps().get(i).writes().get(0), value);
      }
    }
  }

  /** Returns the constants, with each lazy one made to suit its readers until the run closes. */
  public List<@Nullable Object> constantsForReaders() {
    List<@Nullable Object> suited = new ArrayList<>(constants);
    forEachConstant(
        (port, value) -> {
          if (value instanceof Deferred && !context.demands().of(port).requested()) {
            suited.set(
                port.step().index(), Handle.valueOf(context.handleOf(port, value, List.of())));
          }
        });
    return suited;
  }

  /** Counts calls that were settled in another JVM. */
  public void countSettled(int calls) {
    settledElsewhere.addAndGet(calls);
  }

  long ageNanos() {
    return System.nanoTime() - start;
  }

  /** Publishes the progress, if it is time to. Only the thread that runs the pass calls it. */
  void reportProgress() {
    long age = ageNanos();
    if (age - progressReportedAt >= PROGRESS_NANOS) {
      progressReportedAt = age;
      long settled = context.settledCalls() + settledElsewhere.get();
      var progress =
          new Progress(program().name(), settled, scheduler.knownCalls(), Duration.ofNanos(age));
      run.events().accept(new RunEvent.Progressed(progress));
    }
  }
}
