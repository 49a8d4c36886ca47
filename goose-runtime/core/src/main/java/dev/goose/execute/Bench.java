package dev.goose.execute;

import dev.goose.program.Port;
import dev.goose.program.Program;
import dev.goose.program.Task;
import dev.goose.schedule.Handle;
import dev.goose.storage.Deferred;
import dev.goose.storage.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What one worker's job runners share in a pass, and what they have measured. Thread-safe. */
final class Bench {
  final Program program;
  final RunContext run;
  final Demands demands;
  final Sharing sharing;
  final ToDoubleFunction<Task> typicalSeconds;

  private final List<Meter> meters = new CopyOnWriteArrayList<>();

  Bench(Program program, RunContext run, Demands demands, ToDoubleFunction<Task> typicalSeconds) {
    this.program = program;
    this.run = run;
    this.demands = demands;
    sharing = new Sharing(program, demands, run.runningCalls);
    this.typicalSeconds = typicalSeconds;
  }

  synchronized Meter newMeter() {
    String lane = "thread-" + (meters.size() + 1);
    Meter meter = new Meter(run.scratch.worker(), lane, program.tasks().size(), typicalSeconds);
    meters.add(meter);
    return meter;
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

  List<Tally> tallies() {
    List<Tally> tallies = new ArrayList<>();
    meters.forEach(meter -> tallies.addAll(meter.tallies()));
    return tallies;
  }

  List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    meters.forEach(meter -> spans.addAll(meter.spans()));
    return spans;
  }

  long done() {
    return meters.stream().mapToLong(Meter::done).sum();
  }
}
