package dev.goose.internal.run;

import dev.goose.SkippedException;
import dev.goose.TaskFailedException;
import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.events.RunClock;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.FinishedEffects;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.flow.Value;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.RetainedValues;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.store.Handle;
import dev.goose.internal.store.ValueStore;
import dev.goose.report.Report;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a flow. It answers requests for outputs one at a time, each with one or more passes,
 * and keeps between them what later requests will need. Thread-safe.
 */
public final class PipelineRun implements AutoCloseable {
  /** Longer than an executor takes to give up on a task, unless that runs on the calling thread. */
  private static final long CLOSING_SECONDS = 3;

  private static final boolean PRINTS_PLAN = isOn("GOOSE_EXPLAIN");
  private static final boolean PRINTS_PROFILE = isOn("GOOSE_PROFILE");

  private final Engine engine;
  private final Settings settings;
  private final Blueprint<?> blueprint;
  private final CompiledPipeline compiled;
  private final Program program;
  private final BitSet expected;
  private final boolean lazy;
  private final RunRecord record;
  private final RunContext context;
  private final PassRunner passes;
  private final @Nullable CachedPasses cached;

  private final ReentrantLock requesting = new ReentrantLock();
  private final Map<Port, @Nullable Object> delivered = new HashMap<>();
  private @Nullable RetainedValues retained;
  private boolean closed;

  /**
   * Whether the last request failed only at its end, and so may have left failures among the
   * values.
   */
  private boolean holdsFailures;

  /**
   * Opens a run, and runs nothing yet.
   *
   * @param outputs those that will be asked for; with none, every final output
   * @param lazy whether they may be asked for one by one
   */
  public PipelineRun(
      Engine engine, Flow<?> flow, List<? extends Output<?, ?>> outputs, boolean lazy) {
    this.engine = engine;
    this.lazy = lazy;
    settings = engine.settings;
    blueprint = flow.blueprint();
    List<Value> overridden = new ArrayList<>(flow.overrides().keySet());
    overridden.sort(Comparator.comparingInt(Value::index));
    List<@Nullable Object> constants = new ArrayList<>(flow.inputs());
    overridden.forEach(value -> constants.add(flow.overrides().get(value)));
    compiled = CompiledPipeline.of(blueprint, overridden, constants);
    program = compiled.program;
    expected =
        indexes(outputs.isEmpty() ? program.finals() : outputs.stream().map(this::port).toList());
    boolean caches = program.caches() && settings.caching();

    RunClock clock = new RunClock();
    ScratchSpace scratch = new ScratchSpace(settings.storage(), Engine.WORKER, clock::seconds);
    ValueStore values = new ValueStore(scratch, engine.outputs);
    record = new RunRecord(program, clock, values);
    context =
        new RunContext(
            settings.runOptions(),
            values,
            clock,
            record.andThen(settings.newSubscribers()),
            usersLoader(),
            new FinishedEffects(lazy || caches),
            settings.history());
    var source = new Pass.Source(blueprint, overridden);
    passes = new PassRunner(settings, source, constants, context, record, lazy, this::report);
    cached = caches ? new CachedPasses(compiled, engine, constants, expected, passes) : null;
    engine.opened(this);
  }

  /** Returns an output, running whatever it needs that is not at hand. */
  public @Nullable Object get(Output<?, ?> output) {
    Port port = port(output);
    return visible(output, compute(indexes(List.of(port))).get(port));
  }

  /** Computes all the expected outputs together. */
  public void computeExpected() {
    compute(expected);
  }

  /** Returns an expected output that has been computed. */
  public @Nullable Object delivered(Output<?, ?> output) {
    Port port = port(output);
    if (!delivered.containsKey(port)) {
      throw new IllegalArgumentException("The run was not asked for '" + output + "'");
    }
    return visible(output, delivered.get(port));
  }

  /** Returns the plan as text, for the pass to come or the latest ones. */
  public String explain() {
    List<PassPlanner> planners = record.planners();
    if (planners.isEmpty() && cached != null) {
      return cached.preview(expected);
    } else if (planners.isEmpty()) {
      RequestPlan first = compiled.requestPlan(expected, expected, new BitSet());
      planners = List.of(new PassPlanner(first, settings, settings.backend().cluster(), null));
    }
    return PlanText.of(planners, cacheFindings()) + record.lazyWorkText();
  }

  public Report report() {
    return record.report(cacheFindings());
  }

  public void cancel() {
    passes.cancel();
  }

  /** Cancels anything running, and frees all that the run has here and on workers. */
  @Override
  public void close() {
    cancel();
    boolean locked = lockBriefly();
    try {
      closeOnce();
    } finally {
      if (locked) {
        requesting.unlock();
      }
    }
  }

  private synchronized void closeOnce() {
    if (closed) {
      return;
    }
    closed = true;
    retained = null;
    engine.closed(this);
    record.warnOfToleratedFailures();
    if (PRINTS_PLAN) {
      System.err.println(explain());
    }
    if (PRINTS_PROFILE) {
      System.err.println(report().profile());
    }
    try (context) {
      settings.backend().closeRun(context);
    } finally {
      context.events().accept(new RunEvent.RunClosed());
    }
  }

  private Map<Port, @Nullable Object> compute(BitSet wanted) {
    try {
      requesting.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw passes.cancellation();
    }
    try {
      RetainedValues kept = retained();
      List<Port> ports = wanted.stream().mapToObj(program.ports()::get).toList();
      if (delivered.keySet().containsAll(ports)) {
        Map<Port, @Nullable Object> known = new HashMap<>();
        ports.forEach(port -> known.put(port, delivered.get(port)));
        return known;
      }
      if (context.scratch().forgetTouchedOutputs()) {
        kept.keepOnly(new BitSet()); // Any of it may hold that file.
      }
      if (holdsFailures) {
        kept.forget(Handle.Failed.class::isInstance);
        holdsFailures = false;
      }

      record.startRequest();
      if (cached != null) {
        BitSet later = lazy ? expected : new BitSet();
        return cached.compute(wanted, later, kept, values -> pass -> deliver(pass, values, ports));
      }
      if (!program.conditions().isEmpty()) {
        kept.forget(Handle.Unneeded.class::isInstance);
      }
      RequestPlan plan = compiled.requestPlan(wanted, expected, kept.held());
      // It must not meet values that came from an earlier version of what it computes again.
      return plan.mixesVersions(step -> program.conditions().isEmpty() || record.hasRun(step))
          ? run(
              compiled.requestPlan(wanted, new BitSet(), new BitSet()),
              new RetainedValues(program),
              ports)
          : run(plan, kept, ports);
    } catch (TaskFailedException e) {
      record.thrown(e.failures());
      throw e;
    } finally {
      requesting.unlock();
    }
  }

  private Map<Port, @Nullable Object> run(
      RequestPlan plan, RetainedValues values, List<Port> wanted) {
    return passes.run(plan, values, null, true, pass -> deliver(pass, values, wanted));
  }

  private Map<Port, @Nullable Object> deliver(Pass pass, RetainedValues values, List<Port> wanted) {
    List<Outcome.Failure<?>> failures = new ArrayList<>();
    for (Port port : wanted) {
      if (values.handle(port) instanceof Handle.Failed failed) {
        failures.add(failed.failure());
      }
    }
    if (!failures.isEmpty()) {
      holdsFailures = true;
      throw new TaskFailedException(
          settings.runOptions().keepGoing()
              ? record.failuresBehind(indexes(wanted), failures)
              : failures.subList(0, 1));
    }
    Map<Port, @Nullable Object> results = new HashMap<>();
    for (Port port : wanted) {
      Object handle = passes.fetch(pass, values.handle(port));
      results.put(
          port, handle instanceof Handle.Skipped ? handle : context.values().deliver(handle));
      if (expected.get(port.index())) {
        delivered.put(port, results.get(port));
      }
    }
    return results;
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

  private boolean lockBriefly() {
    try {
      return requesting.tryLock() || requesting.tryLock(CLOSING_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private Port port(Output<?, ?> output) {
    return program.result(blueprint.find(output));
  }

  /** A side effect has no value, even if it is mapped. What was skipped cannot be asked for. */
  private @Nullable Object visible(Output<?, ?> output, @Nullable Object value) {
    if (value instanceof Handle.Skipped skipped) {
      var condition =
          (Operation.Condition) program.ports().get(skipped.condition()).step().operation();
      throw new SkippedException(output.name(), condition.name(), !condition.wanted());
    }
    return blueprint.find(output).kind() == Value.Kind.EFFECT ? null : value;
  }

  private static BitSet indexes(List<Port> ports) {
    BitSet indexes = new BitSet();
    ports.forEach(port -> indexes.set(port.index()));
    return indexes;
  }

  private static boolean isOn(String variable) {
    String value = System.getenv(variable);
    return value != null
        && !Set.of("", "0", "false", "no", "off").contains(value.strip().toLowerCase(Locale.ROOT));
  }

  /**
   * Returns this thread's loader, unless that is above GOOSE's own and so cannot see the pipeline.
   * The common pool's threads have such a one in a Spring Boot jar or under Maven.
   */
  private static ClassLoader usersLoader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    ClassLoader own = PipelineRun.class.getClassLoader();
    boolean above =
        Stream.iterate(own, Objects::nonNull, ClassLoader::getParent)
            .anyMatch(loader -> loader.equals(context));
    return context == null || above ? own : context;
  }
}
