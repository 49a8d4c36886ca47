package dev.goose.internal.cache.keys;

import dev.goose.flow.Body;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.flow.Caching;
import dev.goose.internal.program.Component;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each step of a program is to the cache. A step is <em>keyed</em> if it is cached or lies
 * upstream of one that is. Its readers' keys rest on its own, so it need not run for them to be
 * found, unless it is <em>observed</em>: its key cannot tell all that its readers depend on, and
 * they rest on its value instead.
 */
final class StepRoles {
  /** A step's code, or why it has no fingerprint. */
  private record Known(CodeFingerprints.@Nullable Code code, String doubt) {}

  final Placeholders placeholders;

  private final Guards guards;
  private final CodeFingerprints fingerprints;
  private final List<Component> components;
  private final Map<Step, Component> cycles = new HashMap<>();

  private final BitSet keyed = new BitSet();
  private final BitSet feedsKeys = new BitSet();
  private final BitSet unsure = new BitSet();
  private final Map<Step, Known> codes = new HashMap<>();

  StepRoles(Program program, Guards guards, CodeFingerprints fingerprints) {
    this.guards = guards;
    this.fingerprints = fingerprints;
    components =
        guards.isEmpty() && program.carried().isEmpty()
            ? program.steps().stream().map(Component::of).toList()
            : Component.of(program.steps(), guards::reads);
    components.stream()
        .filter(Component::isCycle)
        .forEach(cycle -> cycle.steps().forEach(step -> cycles.put(step, cycle)));
    for (int i = components.size() - 1; i >= 0; i--) {
      List<Step> steps = components.get(i).steps();
      if (steps.stream()
          .anyMatch(step -> step.policy().caching() != null || feedsKeys.get(step.index()))) {
        for (Step step : steps) {
          keyed.set(step.index());
          sources(step).forEach(source -> feedsKeys.set(source.index()));
        }
      }
    }
    placeholders = new Placeholders(program, this::isKeyed, this::isOnCycle);
  }

  /** Returns all the steps, each component after those that it rests on. */
  List<Component> components() {
    return components;
  }

  /** Returns the steps that a step reads, that give it its keys, and that tell if it is needed. */
  List<Step> sources(Step step) {
    return step.withKeys(guards.reads(step)).stream().map(Port::step).toList();
  }

  /** Returns the sources of a component's steps that lie outside it. */
  @SuppressWarnings("ReferenceEquality") // Each component is made once.
  List<Step> sources(Component component) {
    return component.isCycle()
        ? component.steps().stream()
            .flatMap(step -> sources(step).stream())
            .filter(source -> cycles.get(source) != component)
            .toList()
        : sources(component.steps().get(0));
  }

  boolean isOnCycle(Step step) {
    return cycles.containsKey(step);
  }

  /** Notes that something which no key can show has a part in a step's result. */
  void markUnsure(Step step) {
    unsure.set(step.index());
  }

  boolean isKeyed(Step step) {
    return keyed.get(step.index());
  }

  boolean isObserved(Step step) {
    return feedsKeys.get(step.index())
        && canBeObserved(step)
        && (isBeyondItsKey(step) || givesFinerKeys(step));
  }

  /**
   * Returns whether a step would have to be observed for its readers to have keys, and cannot be.
   */
  boolean leavesReadersInDoubt(Step step) {
    return !canBeObserved(step) && isBeyondItsKey(step);
  }

  /**
   * Returns whether the runner of a step's calls observes them, rather than the driver after a
   * pass.
   */
  static boolean isObservedByRunner(Step step) {
    Operation operation = step.operation();
    return operation instanceof Operation.Call
        || operation instanceof Operation.Condition
        || operation == Operation.Wrap.OUTCOME
        || operation == Operation.Wrap.OBSERVED;
  }

  private boolean canBeObserved(Step step) {
    return !placeholders.isFamily(step)
        && (!isOnCycle(step) || (isObservedByRunner(step) && isBeyondItsKey(step)))
        && placeholders.countFor(step) == 0;
  }

  /** Returns whether something that no key shows has a part in a step's result. */
  private boolean isBeyondItsKey(Step step) {
    Operation operation = step.operation();
    if (operation instanceof Operation.Call call) {
      // A fold's branches have no value of their own, so it is observed where it ends.
      return step.shape() == Step.Shape.MAP && !call.effect() && seesOutside(step);
    } else if (operation instanceof Operation.Folded) {
      return seesOutside(step.reads().get(0).step().reads().get(1).step());
    } else if (operation instanceof Operation.Loop) {
      return unsure.get(step.index());
    }
    // Which keys fail is not up to the code.
    return step.absorbsFailureOf(0) || operation == Operation.Wrap.OBSERVED;
  }

  /** Returns whether a step's value stays the same through many changes to what it reads. */
  private static boolean givesFinerKeys(Step step) {
    Operation operation = step.operation();
    if (operation instanceof Operation.BuiltIn) {
      // One entry of a map, which should not depend on the others.
      return step.reads().size() > 1
          && step.reads().get(1).step().operation() instanceof Operation.Key;
    }
    return operation instanceof Operation.TakeKeys || operation instanceof Operation.Condition;
  }

  /** Returns whether a step's results are reused for a while, whatever else may have changed. */
  static boolean expires(Step step) {
    Caching caching = step.policy().caching();
    return caching != null && caching.expiry() != null;
  }

  /**
   * Returns whether a step's results may hold paths that are not known to be among its arguments.
   */
  PathTypes paths(Step step) {
    CodeFingerprints.Code code = known(step).code();
    return code != null && step.operation() instanceof Operation.Call call && !call.effect()
        ? code.paths()
        : PathTypes.NONE;
  }

  /** Returns the fingerprint of a step's code, or throws {@link UnsureException}. */
  CodeFingerprints.Code code(Step step) {
    Known known = known(step);
    if (known.code() == null) {
      throw new UnsureException(known.doubt());
    }
    return known.code();
  }

  private boolean seesOutside(Step step) {
    return takesResource(step)
        || unsure.get(step.index())
        || expires(step)
        || paths(step) == PathTypes.SOME;
  }

  /** Looks at the ports, since a sub-pipeline sees a resource that it is passed as an input. */
  static boolean takesResource(Step step) {
    return step.reads().stream()
        .anyMatch(read -> read.step().operation() instanceof Operation.Describe);
  }

  private Known known(Step step) {
    return codes.computeIfAbsent(
        step,
        unused -> {
          try {
            return new Known(fingerprint(step), "");
          } catch (UnsureException e) {
            return new Known(null, e.reason());
          }
        });
  }

  private CodeFingerprints.Code fingerprint(Step step) {
    String name = step.name();
    Operation operation = step.operation();
    if (operation instanceof Operation.Call call) {
      return withParts(fingerprints.of(call.body(), name), call.parts());
    } else if (operation instanceof Operation.BuiltIn builtIn) {
      return withParts(fingerprints.of(builtIn.body(), name), builtIn.parts());
    } else if (operation instanceof Operation.Describe resource) {
      return fingerprints.of(resource.body(), name);
    }
    return new CodeFingerprints.Code(
        operation + step.along().toString(), "", PathTypes.NONE, Set.of());
  }

  private CodeFingerprints.Code withParts(CodeFingerprints.Code whole, List<Body> parts) {
    Hasher hasher = new Hasher().add(whole.digest());
    PathTypes paths = whole.paths();
    Set<Class<?>> classes = new LinkedHashSet<>(whole.classes());
    for (Body part : parts) {
      // A generated accessor is a method of the result's class, which is covered already.
      if (!(part instanceof Body.Generated)) {
        CodeFingerprints.Code code = fingerprints.of(part, "");
        hasher.add(code.digest());
        paths = paths.or(code.paths());
        classes.addAll(code.classes());
      }
    }
    return new CodeFingerprints.Code(hasher.finish(), whole.dependencies(), paths, classes);
  }
}
