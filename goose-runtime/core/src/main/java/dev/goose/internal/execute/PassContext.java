package dev.goose.internal.execute;

import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What one worker's job runners share in a pass, and what they have measured. Thread-safe. */
final class PassContext {
  final Program program;
  final RunContext run;
  final Demands demands;
  final SharedValues sharing;
  final ToDoubleFunction<TaskId> typicalSeconds;

  private final List<ThreadMetrics> threadMetrics = new CopyOnWriteArrayList<>();

  PassContext(
      Program program, RunContext run, Demands demands, ToDoubleFunction<TaskId> typicalSeconds) {
    this.program = program;
    this.run = run;
    this.demands = demands;
    sharing = new SharedValues(program, demands, run.runningCalls);
    this.typicalSeconds = typicalSeconds;
  }

  synchronized ThreadMetrics newThreadMetrics() {
    String lane = "thread-" + (threadMetrics.size() + 1);
    ThreadMetrics metrics =
        new ThreadMetrics(run.scratch.worker(), lane, program.tasks().size(), typicalSeconds);
    threadMetrics.add(metrics);
    return metrics;
  }

  /** Returns the handle of a port's value, which keeps alive whichever of some leases it holds. */
  Object handle(Port port, @Nullable Object value, List<Lease> within) {
    if (value instanceof Deferred deferred) {
      Deferred.Held held =
          deferred.hold(demands.of(port), run.scratch.leasesIn(deferred, within), run.journal);
      return Handle.of(held.value(), held.lease());
    }
    return within.isEmpty()
        ? Handle.of(value)
        : Handle.of(value, run.scratch.claim(value, within, demands.of(port).requested()));
  }

  List<TaskMetrics> tallies() {
    List<TaskMetrics> tallies = new ArrayList<>();
    threadMetrics.forEach(metrics -> tallies.addAll(metrics.tallies()));
    return tallies;
  }

  List<AttemptSpan> spans() {
    List<AttemptSpan> spans = new ArrayList<>();
    threadMetrics.forEach(metrics -> spans.addAll(metrics.spans()));
    return spans;
  }

  long done() {
    return threadMetrics.stream().mapToLong(ThreadMetrics::done).sum();
  }
}
