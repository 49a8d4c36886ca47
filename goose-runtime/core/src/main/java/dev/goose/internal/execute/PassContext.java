package dev.goose.internal.execute;

import dev.goose.internal.memory.TaskMemory;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.store.ValueKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the job runners of one JVM share in a pass, and what they have measured. Thread-safe. */
public final class PassContext {
  final Program program;
  final RunContext run;
  final SharedValues sharing;

  private final Demands demands;
  private final TaskCosts typical;
  private final ValueKind.@Nullable Summariser summariser;
  private final Map<Port, ValueKind> kinds = new ConcurrentHashMap<>();
  private final List<RunnerState> runners = new ArrayList<>();
  private final Deque<RunnerState> idleRunners = new ArrayDeque<>();

  /** Opens a pass, given what describes a large value before it is spilled, if anything must. */
  public PassContext(
      Program program,
      RunContext run,
      Demands demands,
      TaskCosts typical,
      ValueKind.@Nullable Summariser summariser) {
    this.program = program;
    this.run = run;
    this.demands = demands;
    this.typical = typical;
    this.summariser = summariser;
    sharing = new SharedValues(program, demands, run.runningCalls);
  }

  /** Returns who is still to read each port. */
  public Demands demands() {
    return demands;
  }

  /** Returns whether more than one call can see a port's value, so that none may change it. */
  public boolean isShared(Port port) {
    return sharing.isShared(port);
  }

  public TaskCosts typical() {
    return typical;
  }

  /** Returns what a port's values have in common. */
  public ValueKind kindOf(Port port) {
    return kinds.computeIfAbsent(
        port, unused -> new ValueKind(port.name(), () -> demands.usesOf(port), summariser));
  }

  /**
   * A new task is feared to be hungry, and its calls start a few at a time; but not if it waits.
   */
  TaskMemory memoryOf(TaskId task, boolean waits) {
    double remembered = typical.memoryBytes()[task.index()];
    return run.memoryOf(task, waits && Double.isNaN(remembered) ? 0 : remembered);
  }

  /** Runs a batch on this thread as far as it will go, or until it is far slower than expected. */
  public void run(Batch batch, long expectedNanos, RunnerHost host) {
    RunnerState state = takeRunner();
    try {
      batch.thread = Thread.currentThread();
      state.batch = batch;
      new JobRunner(this, state, batch, host).run(expectedNanos);
    } finally {
      state.batch = null;
      state.memory.offerRoom();
      returnRunner(state);
    }
  }

  /** Returns the handle of a port's value, which keeps alive whichever of some files it holds. */
  public Object handleOf(Port port, @Nullable Object value, List<Lease> files) {
    return value instanceof Deferred deferred
        ? run.values().handleOf(deferred, files, demands.of(port), run.workLog)
        : run.values().handleOf(value, files, !files.isEmpty() && demands.of(port).requested());
  }

  /** Returns how many calls have finished, failed for good or been skipped here. */
  public synchronized long settledCalls() {
    return runners.stream().mapToLong(RunnerState::settledCalls).sum();
  }

  /** Publishes what the attempts cost, once the pass has ended. */
  public synchronized void publishMeasurements() {
    runners.forEach(state -> run.events().accept(state.measurements()));
  }

  synchronized List<RunnerState> runners() {
    return List.copyOf(runners);
  }

  private synchronized RunnerState takeRunner() {
    if (idleRunners.isEmpty()) {
      runners.add(new RunnerState(this, runners.size()));
      return runners.get(runners.size() - 1);
    }
    return idleRunners.pop();
  }

  private synchronized void returnRunner(RunnerState state) {
    idleRunners.push(state);
  }
}
