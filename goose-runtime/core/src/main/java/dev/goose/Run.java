package dev.goose;

import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Graph;
import dev.goose.history.Execution;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.execute.TaskMetrics;
import dev.goose.internal.flow.Value;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.run.CachedPasses;
import dev.goose.internal.run.CompiledPipeline;
import dev.goose.internal.run.Engine;
import dev.goose.internal.run.EnvironmentOutput;
import dev.goose.internal.run.Listeners;
import dev.goose.internal.run.NeedsCheck;
import dev.goose.internal.run.PassPlanner;
import dev.goose.internal.run.PlanText;
import dev.goose.internal.run.RequestPlan;
import dev.goose.internal.run.RunJournal;
import dev.goose.internal.run.RunRecord;
import dev.goose.internal.run.Settings;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.schedule.RetainedValues;
import dev.goose.internal.schedule.Scheduler;
import dev.goose.internal.schedule.StorageBudget;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.store.Handle;
import dev.goose.report.Profile;
import dev.goose.report.Report;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lazy run. It computes an output when asked, and keeps an intermediate exactly as long as an
 * expected output still needs it.
 *
 * <pre>{@code
 * try (Run<Sales> run = goose.open(flow)) {  // runs nothing
 *   run.get(SalesGraph.BY_X);                // runs what byX needs; keeps what byY will need
 *   run.get(SalesGraph.BY_Y);                // runs byY alone; frees the rest
 * }
 * }</pre>
 *
 * <p>It is thread-safe, and answers requests one at a time.
 */
public final class Run<P> implements AutoCloseable {
  /** Longer than an executor takes to give up on a task, unless that runs on the calling thread. */
  private static final long CLOSING_SECONDS = 3;

  private final Engine engine;
  private final Settings settings;
  private final Flow<P> flow;
  private final CompiledPipeline compiled;
  private final Program program;
  private final BitSet expected;
  private final boolean lazy;
  private final RunJournal journal;
  private final RunRecord record;
  private final ScratchSpace scratch;
  private final RunContext context;
  private final Pass.Setting setting;
  private final @Nullable CachedPasses cached;
  private final ReentrantLock requesting = new ReentrantLock();
  private final Map<Port, @Nullable Object> delivered = new HashMap<>();
  private @Nullable RetainedValues retained;
  private @Nullable List<@Nullable Object> supplied;
  private volatile @Nullable Pass current;
  private volatile boolean cancelled;
  private boolean closed;

  Run(Engine engine, Flow<P> flow, List<Output<P, ?>> outputs, boolean lazy) {
    this.engine = engine;
    this.flow = flow;
    this.lazy = lazy;
    settings = engine.settings;
    List<Value> overridden = new ArrayList<>(flow.overrides().keySet());
    overridden.sort(Comparator.comparingInt(Value::index));
    List<@Nullable Object> constants = new ArrayList<>(flow.inputs());
    for (Value value : overridden) {
      constants.add(flow.overrides().get(value));
    }
    compiled = CompiledPipeline.of(flow.blueprint(), overridden);
    program = compiled.program;
    expected =
        indexes(outputs.isEmpty() ? program.finals() : outputs.stream().map(this::port).toList());
    journal = new RunJournal(settings.history(), engine.outputs);
    record = new RunRecord(program, journal);
    scratch = new ScratchSpace(settings.storage(), Engine.WORKER, record::now);
    Listeners listeners = settings.listeners();
    boolean caches = program.caches() && settings.caching();
    context =
        new RunContext(
            scratch,
            journal,
            Thread.currentThread().getContextClassLoader(),
            settings.backOff(),
            settings.cacheFolder(),
            lazy || caches);
    setting =
        new Pass.Setting(
            new Pass.Source(flow.blueprint(), overridden),
            constants,
            context,
            listeners.isEmpty() ? null : listeners,
            settings.watchers());
    cached = caches ? new CachedPasses(compiled, engine, constants, expected, this::pass) : null;
    engine.opened(this);
  }

  /**
   * Returns an output, running whatever it needs that is not at hand. One that was not expected is
   * computed too, from the start if need be, and is not kept. After a failure the run can be asked
   * again.
   *
   * @throws TaskFailedException if a task that it needs fails
   * @throws CancellationException if the run is cancelled or this thread is interrupted
   */
  public <T> T get(Output<P, T> output) {
    Port port = port(output);
    return typed(output, compute(indexes(List.of(port))).get(port));
  }

  /**
   * Returns the graph as text, before and after optimisation, for the pass to come or the last 20.
   */
  public String explain() {
    List<PassPlanner> passes = record.planners();
    if (passes.isEmpty() && cached != null) {
      return cached.preview(expected);
    } else if (passes.isEmpty()) {
      passes =
          List.of(
              new PassPlanner(
                  compiled.requestPlan(expected, expected, new BitSet()), settings, null));
    }
    return PlanText.of(passes, cacheFindings()) + journal.explanation();
  }

  /** Returns the jobs that the executor has been handed so far, as {@link Report#plan()} does. */
  public Graph plan() {
    return report().plan();
  }

  /** Returns each task's time, share and calls so far. */
  public Profile profile() {
    return report().profile();
  }

  /** Returns what the run has done so far. */
  public Report report() {
    return record.report(scratch, cacheFindings());
  }

  /** Stops the run for good, from any thread. Running tasks are interrupted, but not waited for. */
  public void cancel() {
    cancelled = true;
    Pass pass = current;
    if (pass != null) {
      pass.status().end(new PassStatus.Cancelled());
    }
  }

  /**
   * Cancels anything running, frees what is kept, closes the resources and deletes scratch files.
   *
   * @throws IllegalStateException if a resource fails to close
   */
  @Override
  public void close() {
    cancel();
    boolean locked = lockBriefly();
    try {
      synchronized (this) {
        if (!closed) {
          closed = true;
          retained = null;
          engine.closed(this);
          record.warnOfToleratedFailures();
          EnvironmentOutput.print(this);
          journal.close();
          context.close();
        }
      }
    } finally {
      if (locked) {
        requesting.unlock();
      }
    }
  }

  void computeExpected() {
    compute(expected);
  }

  <T> T delivered(Output<P, T> output) {
    Port port = port(output);
    if (!delivered.containsKey(port)) {
      throw new IllegalArgumentException("The run was not asked for '" + output + "'");
    }
    return typed(output, delivered.get(port));
  }

  private Map<Port, @Nullable Object> compute(BitSet wanted) {
    try {
      requesting.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancellation();
    }
    try {
      RetainedValues kept = retained();
      List<Port> ports = wanted.stream().mapToObj(program.ports()::get).toList();
      if (delivered.keySet().containsAll(ports)) {
        Map<Port, @Nullable Object> known = new HashMap<>();
        ports.forEach(port -> known.put(port, delivered.get(port)));
        return known;
      }
      if (scratch.forgetTouchedOutputs()) {
        kept.keepOnly(new BitSet()); // Any of it may hold that file.
      }
      if (cached != null) {
        return cached.compute(
            wanted,
            lazy ? expected : new BitSet(),
            kept,
            values -> pass -> deliver(pass, values, ports));
      }
      RequestPlan requestPlan = compiled.requestPlan(wanted, expected, kept.held());
      if (requestPlan.mixesVersions) {
        // It must not meet values that came from an earlier version of what it computes again.
        RequestPlan alone = compiled.requestPlan(wanted, new BitSet(), new BitSet());
        return pass(alone, new RetainedValues(program), ports);
      }
      return pass(requestPlan, kept, ports);
    } finally {
      requesting.unlock();
    }
  }

  private synchronized RetainedValues retained() {
    if (closed) {
      throw new IllegalStateException("This run of " + program.name() + " is closed");
    }
    if (retained == null) {
      retained = new RetainedValues(program);
    }
    return retained;
  }

  private Map<Step, String> cacheFindings() {
    return cached == null ? Map.of() : cached.findings();
  }

  private Map<Port, @Nullable Object> pass(
      RequestPlan requestPlan, RetainedValues values, List<Port> wanted) {
    return pass(requestPlan, values, null, true, pass -> deliver(pass, values, wanted));
  }

  /** Runs a pass, which is the last if it answers a request, and returns what a reader takes. */
  private <T> T pass(
      RequestPlan requestPlan,
      RetainedValues values,
      @Nullable CacheActions actions,
      boolean last,
      Function<Pass, T> reader) {
    settings.executor().awaitWorkers(() -> cancelled);
    NeedsCheck.check(requestPlan, settings.executor().workers());
    PassPlanner planner = new PassPlanner(requestPlan, settings, actions);
    var budget =
        new StorageBudget(
            requestPlan.culled, settings.storage().budget(), scratch::bytes, planner::typicalBytes);
    var scheduler =
        new Scheduler(
            requestPlan.culled,
            values,
            planner,
            budget,
            planner.cluster(),
            !settings.storage().ordering());
    Pass pass =
        new Pass(
            setting, requestPlan.culled, scheduler, requestPlan.demands, planner::typicalSeconds);
    current = pass;
    record.started(planner);
    boolean goesOn = false;
    try {
      if (cancelled) {
        throw cancellation();
      }
      if (supplied == null) {
        supplied = pass.constantsForReaders();
      }
      scheduler.start(supplied);
      settings.executor().execute(pass);
      check(scheduler.status().ending());
      pass.beginDelivery();
      if (cancelled) {
        throw cancellation(); // It may have ended the verdict that has just been replaced.
      }
      T taken = reader.apply(pass);
      if (!last && pass.status().hasEnded()) {
        check(pass.status().ending());
      }
      goesOn = !last;
      return taken;
    } finally {
      current = null;
      pass.status().end(new PassStatus.Cancelled());
      if (lazy || !last) {
        values.keepOnly(requestPlan.kept);
      }
      settings.executor().conclude(pass);
      record(pass, scheduler.status());
      if (!goesOn && !settings.watchers().isEmpty()) {
        settings.watchers().finished(report());
      }
    }
  }

  private void check(PassStatus.@Nullable Ending ending) {
    if (ending instanceof PassStatus.TaskFailed failed) {
      throw new TaskFailedException(failed.failure());
    } else if (ending instanceof PassStatus.Crashed crashed) {
      throw new GooseException(
          "The run of "
              + program.name()
              + " stopped: "
              + (crashed.cause() instanceof GooseException
                  ? crashed.cause().getMessage()
                  : crashed.cause()),
          crashed.cause());
    } else if (!(ending instanceof PassStatus.Completed)) {
      throw cancellation();
    }
  }

  private Map<Port, @Nullable Object> deliver(Pass pass, RetainedValues values, List<Port> wanted) {
    Map<Port, @Nullable Object> results = new HashMap<>();
    for (Port port : wanted) {
      Object handle = settings.executor().fetch(pass, values.handle(port));
      if (pass.status().hasEnded()) {
        check(pass.status().ending());
      }
      if (handle instanceof Handle.Failed failed) {
        throw new TaskFailedException(failed.failure());
      }
      Lease files = Handle.leaseOf(handle);
      if (files != null) {
        scratch.deliver(files);
      }
      results.put(port, Handle.valueOf(handle));
      Handle.release(handle);
      if (expected.get(port.index())) {
        delivered.put(port, results.get(port));
      }
    }
    return results;
  }

  private void record(Pass pass, PassStatus status) {
    List<TaskMetrics> tallies = pass.tallies();
    record.ended(tallies, pass.spans(), status.tolerated());
    if (settings.history() != null && !tallies.isEmpty()) {
      List<Execution> executions = new ArrayList<>();
      tallies.forEach(tally -> tally.addTo(executions));
      settings.history().record(executions);
    }
  }

  private boolean lockBriefly() {
    try {
      return requesting.tryLock() || requesting.tryLock(CLOSING_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private CancellationException cancellation() {
    return new CancellationException("The run of " + program.name() + " was cancelled");
  }

  private Port port(Output<P, ?> output) {
    return program.result(flow.blueprint().find(output));
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The output's type, which may allow null, says so.
  private <T> T typed(Output<P, T> output, @Nullable Object value) {
    return flow.blueprint().find(output).kind() == Value.Kind.EFFECT ? null : (T) value;
  }

  private static BitSet indexes(List<Port> ports) {
    BitSet indexes = new BitSet();
    ports.forEach(port -> indexes.set(port.index()));
    return indexes;
  }
}
