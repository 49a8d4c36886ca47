package dev.goose;

import dev.goose.cache.CacheFailedException;
import dev.goose.cache.Store;
import dev.goose.cache.Survey;
import dev.goose.execute.ArgumentChangedException;
import dev.goose.execute.Pass;
import dev.goose.program.Cull;
import dev.goose.program.Operation;
import dev.goose.program.Orders;
import dev.goose.program.Port;
import dev.goose.program.Program;
import dev.goose.program.Shortcuts;
import dev.goose.program.Step;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Holdings;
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
 * keys rest on, such as a fan-out's collection, and hold them; the last computes what is wanted.
 * Each loads what it can, and skips whatever only the hits needed.
 */
final class CachedPasses {
  /** Runs one pass, and returns what a reader takes from its values before they are let go. */
  interface Runner {
    <T> T pass(Route route, Holdings values, Orders orders, boolean last, Function<Pass, T> reader);
  }

  private final Compiled compiled;
  private final Settings settings;
  private final List<@Nullable Object> constants;
  private final BitSet outputs;
  private final Runner runner;
  private final Map<Step, String> findings = new ConcurrentHashMap<>();
  private final Set<String> warned;

  /** The ports that earlier requests have returned. */
  private final BitSet answered = new BitSet();

  private @Nullable Attempt current;

  CachedPasses(
      Compiled compiled,
      Engine engine,
      List<@Nullable Object> constants,
      BitSet outputs,
      Runner runner) {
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
      new Store(settings.cacheFolder()).refresh(tasks);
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
    Survey survey = survey(null, null);
    survey.toObserve(wanted);
    Shortcuts shortcuts = survey.decide(wanted, new BitSet()).shortcuts();
    Route route = compiled.route(new Route.Request(wanted, wanted, new BitSet(), shortcuts));
    Map<Step, String> found = new HashMap<>(survey.findings());
    route.agenda.steps().stream()
        .filter(step -> step.policy().caching() != null)
        .forEach(step -> found.putIfAbsent(step, "not known until earlier tasks have run"));
    return Explanation.of(List.of(new PassPlanner(route, settings, null)), found);
  }

  /** Computes some ports, given the values that earlier requests kept for those expected later. */
  <T> T compute(
      BitSet wanted, BitSet later, Holdings kept, Function<Holdings, Function<Pass, T>> reader) {
    Attempt attempt = current;
    if (attempt == null || !attempt.canAnswerMore()) {
      kept.keepOnly(new BitSet());
      attempt = new Attempt(kept, survey(null, null));
    }
    current = attempt;
    BitSet expected = later;
    if (attempt.wouldMixVersions(wanted, later)) {
      // It must not meet values that came from an earlier version of what it computes again.
      attempt = new Attempt(new Holdings(compiled.program), survey(null, null));
      expected = new BitSet();
    }
    int faults = 0;
    for (int restarts = 0; ; restarts++) {
      try {
        T result = attempt.compute(wanted, expected, reader);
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
        attempt = new Attempt(kept, survey(attempt.survey, distrust));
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

  private Survey survey(@Nullable Survey earlier, @Nullable String distrust) {
    return new Survey(
        compiled.program,
        constants,
        settings.cacheFolder(),
        settings.cacheLimit(),
        outputs,
        earlier,
        distrust);
  }

  /** Some values, and the keys that rest on them. */
  private final class Attempt {
    private final Holdings values;
    private final Survey survey;
    private final BitSet observed = new BitSet();
    private final BitSet ran = new BitSet();

    /** What keys rested on when the last request ended, which the caller may since have changed. */
    private String settingsThen = "";

    Attempt(Holdings values, Survey survey) {
      this.values = values;
      this.survey = survey;
    }

    boolean canAnswerMore() {
      return observed.stream().allMatch(values.held()::get)
          && settingsThen.equals(survey.settingsNow());
    }

    /** A task that a hit has culled so far has no earlier version. */
    boolean wouldMixVersions(BitSet wanted, BitSet later) {
      Route route = compiled.route(wanted, later, values.held());
      return route.mixesVersions
          && route.agenda.steps().stream().anyMatch(step -> ran.get(step.index()));
    }

    <T> T compute(BitSet wanted, BitSet later, Function<Holdings, Function<Pass, T>> reader) {
      for (BitSet next = survey.toObserve(wanted);
          !next.isEmpty();
          next = survey.toObserve(wanted)) {
        BitSet ports = next;
        observed.or(ports);
        pass(
            ports,
            Route.union(Route.union(later, wanted), observed),
            false,
            pass -> observe(pass, ports));
        survey.settle(ports);
      }
      BitSet expected = later.isEmpty() ? wanted : Route.union(later, observed);
      T result = pass(wanted, expected, true, reader.apply(values));
      settingsThen = later.isEmpty() ? "" : survey.settingsNow();
      return result;
    }

    private <T> T pass(BitSet wanted, BitSet expected, boolean last, Function<Pass, T> reader) {
      Survey.Decision decision = survey.decide(wanted, values.held());
      findings.putAll(survey.findings());
      survey.warnings().stream()
          .filter(warned::add)
          .forEach(warning -> Engine.log().log(System.Logger.Level.WARNING, warning));
      Route route =
          compiled.route(new Route.Request(wanted, expected, values.held(), decision.shortcuts()));
      route.agenda.steps().stream()
          .filter(step -> step.operation() instanceof Operation.Call)
          .filter(step -> !decision.shortcuts().loaded().get(step.index()))
          .forEach(step -> ran.set(step.index()));
      survey.begin();
      try {
        return runner.pass(
            route,
            values,
            decision.orders(),
            last,
            pass -> {
              survey.checkVersions();
              return reader.apply(pass);
            });
      } catch (TaskFailedException e) {
        if (e.getCause() instanceof ArgumentChangedException changed) {
          survey.discardSince(changed.since());
        }
        throw e;
      } finally {
        survey.conclude();
      }
    }

    private BitSet observe(Pass pass, BitSet ports) {
      survey.lookAgain();
      for (Port port : ports.stream().mapToObj(compiled.program.ports()::get).toList()) {
        values.forEachCell(
            port,
            (keys, held) -> {
              Object handle = settings.executor().fetch(pass, held);
              if (!pass.verdict().isReached()) {
                if (!(handle instanceof Handle.Failed)) {
                  survey.observe(port, keys, Handle.valueOf(handle));
                }
                Handle.release(handle);
              }
            });
      }
      return ports;
    }
  }
}
