package dev.goose.internal.run;

import dev.goose.GooseException;
import dev.goose.TaskFailedException;
import dev.goose.internal.cache.CacheFailedException;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.keys.CachePlanner;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.execute.ArgumentChangedException;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.RetainedValues;
import dev.goose.internal.store.Handle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers the requests of a run that has cached tasks. Early passes compute only the values that
 * keys rest on, such as a fan-out's collection, and hold them for their readers; the last computes
 * what is wanted. Values that are too large to hold stream through the pass that reads them. Each
 * pass loads what it can, and skips whatever only the hits needed.
 */
final class CachedPasses {
  private final CompiledPipeline compiled;
  private final Settings settings;
  private final List<@Nullable Object> constants;
  private final BitSet outputs;
  private final PassRunner runner;
  private final Map<Step, String> findings = new ConcurrentHashMap<>();
  private final Set<String> warned;

  /** The ports that earlier requests have returned. */
  private final BitSet answered = new BitSet();

  private @Nullable KeyedValues current;

  CachedPasses(
      CompiledPipeline compiled,
      Engine engine,
      List<@Nullable Object> constants,
      BitSet outputs,
      PassRunner runner) {
    this.compiled = compiled;
    settings = engine.settings;
    warned = engine.warned;
    this.constants = constants;
    this.outputs = outputs;
    this.runner = runner;
  }

  /** Refreshes the tasks that make some ports; with none, all the program's. */
  static void refresh(Program program, List<Port> ports, Settings settings) {
    Set<String> tasks = new HashSet<>();
    if (ports.isEmpty()) {
      program.tasks().forEach(task -> tasks.add(task.qualifiedName()));
    }
    for (Port port : ports) {
      for (Port source : TaskDiagram.sources(port)) {
        if (!(source.step().operation() instanceof Operation.Call call)) {
          throw new IllegalArgumentException(
              "'" + port + "' is an input, and only tasks can be refreshed");
        }
        tasks.add(call.task().qualifiedName());
      }
    }
    try {
      new CacheStore(settings.cacheFolder()).refresh(tasks);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not refresh the cache in " + settings.cacheFolder(), e);
    }
  }

  /** Returns the hits and misses so far, in words. */
  Map<Step, String> findings() {
    return Map.copyOf(findings);
  }

  /** Returns the pass for some ports, as far as can be told without running anything. */
  String preview(BitSet wanted) {
    Guards guards = compiled.guards(wanted, wanted, new BitSet());
    CachePlanner cachePlanner = cachePlanner(guards, null, null);
    cachePlanner.toObserve(wanted, new BitSet());
    CachedSteps cachedSteps = cachePlanner.decide(wanted, new BitSet());
    RequestPlan requestPlan =
        compiled.requestPlan(
            new RequestPlan.Request(wanted, wanted, new BitSet(), cachedSteps, guards));
    Map<Step, String> found = new HashMap<>(cachePlanner.findings());
    requestPlan.culled.steps().stream()
        .filter(step -> step.policy().caching() != null)
        .forEach(step -> found.putIfAbsent(step, "not known until earlier tasks have run"));
    return PlanText.of(
        List.of(new PassPlanner(requestPlan, settings, settings.backend().cluster(), null)), found);
  }

  /** Computes some ports, given the values that earlier requests kept for those expected later. */
  <T> T compute(
      BitSet wanted,
      BitSet later,
      RetainedValues kept,
      Function<RetainedValues, Function<Pass, T>> reader) {
    // Keys rest on what guards leave out, so all a lazy run's requests have the same guards.
    BitSet served = later.isEmpty() ? wanted : later;
    Guards shared = compiled.guards(served, served, new BitSet());
    Guards guards = compiled.guards(wanted, RequestPlan.union(wanted, later), new BitSet());
    KeyedValues attempt = current;
    if (attempt == null || !attempt.canAnswerMore(later)) {
      kept.keepOnly(new BitSet());
      attempt = new KeyedValues(kept, cachePlanner(shared, null, null));
    }
    current = attempt;
    BitSet expected = later;

    if (!guards.leavesOutTheSameAs(shared) || attempt.wouldMixVersions(wanted, later)) {
      // It must not meet values that came from an earlier version of what it computes again.
      guards = compiled.guards(wanted, wanted, new BitSet());

      attempt =
          new KeyedValues(new RetainedValues(compiled.program), cachePlanner(guards, null, null));
      expected = new BitSet();
    }
    int faults = 0;
    for (int restarts = 0; ; restarts++) {
      try {
        T result = attempt.compute(wanted, expected, guards, reader);
        answered.or(wanted);
        return result;
      } catch (RuntimeException e) {
        current = null; // What it observed may include failures, which a new request tries again.
        Throwable cause = e instanceof TaskFailedException ? e.getCause() : e;
        if (!(cause instanceof CacheFailedException failure) || faults == 2) {
          throw e;
        }
        // A bad entry has been discarded, and the others may well be sound. A step whose value
        // differed is now observed, so that can happen only once for each.
        boolean differs =
            failure.kind() == CacheFailedException.Kind.VALUE_DIFFERS
                && restarts < compiled.program.steps().size();
        if (differs) {
          refuseIfAnsweredFrom(e);
        }
        faults += differs ? 0 : 1;
        String distrust =
            failure.kind() == CacheFailedException.Kind.NOT_SHARED
                ? failure.getMessage()
                : faults < 2 ? null : "it failed twice during the run. " + failure.getMessage();
        kept.keepOnly(new BitSet());
        attempt = new KeyedValues(kept, cachePlanner(guards, attempt.cachePlanner, distrust));
        expected = new BitSet();
      }
    }
  }

  /** A hit can be dropped only until the caller has it. */
  private void refuseIfAnsweredFrom(RuntimeException differing) {
    String task = differing instanceof TaskFailedException failed ? failed.task() : null;
    if (Cull.of(compiled.program, answered, new BitSet()).steps().stream()
        .anyMatch(step -> task == null || compiled.program.steps().get(step).name().equals(task))) {
      throw new GooseException(
          "%s gave another value when it ran again, and an output that this run has returned was made from the earlier one. A new run will use only one."
              .formatted(task == null ? "A task" : "'" + task + "'"),
          differing);
    }
  }

  private CachePlanner cachePlanner(
      Guards guards, @Nullable CachePlanner earlier, @Nullable String distrust) {
    return new CachePlanner(
        compiled.program,
        guards,
        constants,
        new CachePlanner.Options(
            settings.cacheFolder(), settings.cacheLimit(), settings.mostHeldBytes()),
        outputs,
        earlier,
        distrust);
  }

  /** Some values, and the keys that rest on them. */
  private final class KeyedValues {
    private final RetainedValues values;
    private final CachePlanner cachePlanner;

    /** The ports of the axes' keys, without which no mapped value could be held. */
    private final BitSet axes = new BitSet();

    private final BitSet ran = new BitSet();

    /** What keys rested on when the last request ended, which the caller may since have changed. */
    private String settingsThen = "";

    KeyedValues(RetainedValues values, CachePlanner cachePlanner) {
      this.values = values;
      this.cachePlanner = cachePlanner;
    }

    boolean canAnswerMore(BitSet later) {
      return !wouldObserveAgain(later) && settingsThen.equals(cachePlanner.settingsNow());
    }

    /** A task that a hit has culled so far has no earlier version. */
    boolean wouldMixVersions(BitSet wanted, BitSet later) {
      RequestPlan requestPlan = compiled.requestPlan(wanted, later, values.held());
      return wouldObserveAgain(wanted)
          || (requestPlan.mixesVersions(step -> true)
              && requestPlan.culled.steps().stream().anyMatch(step -> ran.get(step.index())));
    }

    /** Returns whether some ports need a value that keys rest on, and that is no longer held. */
    private boolean wouldObserveAgain(BitSet ports) {
      return !axes.stream().allMatch(values.held()::get)
          || Cull.of(compiled.program, ports, values.held()).steps().stream()
              .mapToObj(compiled.program.steps()::get)
              .anyMatch(cachePlanner::hasObserved);
    }

    <T> T compute(
        BitSet wanted,
        BitSet later,
        Guards guards,
        Function<RetainedValues, Function<Pass, T>> reader) {
      for (BitSet next = cachePlanner.toObserve(wanted, values.held());
          !next.isEmpty();
          next = cachePlanner.toObserve(wanted, values.held())) {
        BitSet ports = next;
        ports.stream()
            .filter(port -> portAt(port).step().operation() instanceof Operation.TakeKeys)
            .forEach(axes::set);
        pass(
            ports,
            RequestPlan.union(RequestPlan.union(later, wanted), axes),
            guards,
            false,
            pass -> observe(pass, ports));
      }
      BitSet expected = later.isEmpty() ? wanted : RequestPlan.union(later, axes);
      Function<Pass, T> deliver = reader.apply(values);
      T result =
          pass(
              wanted,
              expected,
              guards,
              true,
              pass -> {
                cachePlanner.settle();
                return deliver.apply(pass);
              });
      settingsThen = later.isEmpty() ? "" : cachePlanner.settingsNow();
      return result;
    }

    private <T> T pass(
        BitSet wanted, BitSet expected, Guards guards, boolean last, Function<Pass, T> reader) {
      CachedSteps cachedSteps = cachePlanner.decide(wanted, values.held());
      publishFindings();
      RequestPlan requestPlan =
          compiled.requestPlan(
              new RequestPlan.Request(wanted, expected, values.held(), cachedSteps, guards));
      requestPlan.culled.steps().stream()
          .filter(step -> step.operation() instanceof Operation.Call)
          .filter(step -> !cachedSteps.loaded().get(step.index()))
          .forEach(step -> ran.set(step.index()));
      // The scheduler frees a value after its last reader, but hits may have left it with none.
      BitSet needed = RequestPlan.union(requestPlan.stillNeeded, axes);
      needed.and(values.held());
      if (!needed.equals(values.held())) {
        values.keepOnly(needed);
      }
      CacheActions actions = cachePlanner.begin(requestPlan.kept);
      try {
        return runner.run(
            requestPlan,
            values,
            actions,
            last,
            pass -> {
              cachePlanner.checkKeys();
              T taken = reader.apply(pass);
              publishFindings(); // The request's report is made before this pass is concluded.
              return taken;
            });
      } catch (TaskFailedException e) {
        if (e.getCause() instanceof ArgumentChangedException changed) {
          cachePlanner.discardSince(changed.since());
        }
        throw e;
      } finally {
        cachePlanner.conclude();
        publishFindings();
      }
    }

    private void publishFindings() {
      findings.putAll(cachePlanner.findings());
      cachePlanner.warnings().stream()
          .filter(warned::add)
          .forEach(warning -> Engine.LOG.log(System.Logger.Level.WARNING, warning));
    }

    private BitSet observe(Pass pass, BitSet ports) {
      cachePlanner.lookAgain();
      for (Port port :
          ports.stream().mapToObj(this::portAt).filter(cachePlanner::needsToSee).toList()) {
        values.forEachCell(
            port,
            (keys, held) -> {
              Object handle = runner.fetch(pass, held);
              if (!(handle instanceof Handle.Absent)) {
                cachePlanner.observe(port, keys, Handle.valueOf(handle));
              }
              Handle.release(handle);
            });
      }
      cachePlanner.settle();
      return ports;
    }

    private Port portAt(int index) {
      return compiled.program.ports().get(index);
    }
  }
}
