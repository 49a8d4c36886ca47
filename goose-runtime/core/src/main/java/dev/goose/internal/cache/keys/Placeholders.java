package dev.goose.internal.cache.keys;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Stands in for the keys that cannot be known before the pass that runs over them: the rounds of a
 * loop, and a collection that is made from a carried value.
 *
 * <p>Such an axis has one placeholder more than it has carries, so that the calls of the last rest
 * on all the code that any real call does. A step over it is a <em>family</em>. A real call's key
 * is that of the last placeholder, with the call's own keys added. Nothing in a family is observed.
 */
final class Placeholders {
  /** By the step that takes an axis's keys. */
  private final Map<Step, Integer> counts = new HashMap<>();

  /** Finds the axes that need placeholders, among those whose keys pass a test. */
  Placeholders(Program program, Predicate<Step> isKeyed, Predicate<Step> isOnCycle) {
    Map<Axis, Integer> carries = new HashMap<>();
    program.steps().stream()
        .filter(step -> step.shape() == Step.Shape.CARRY)
        .forEach(step -> carries.merge(step.along().get(0), 1, Integer::sum));
    for (Space space : program.spaces()) {
      for (Axis axis : space.axes()) {
        Step keys = axis.keys().step();
        if (isKeyed.test(keys) && (space.isLoop() || isOnCycle.test(keys) || isFamily(keys))) {
          counts.put(keys, 1 + carries.getOrDefault(axis, 0));
        }
      }
    }
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  /** Returns how many stand for the keys that a step takes; none if those are observed. */
  int countFor(Step keys) {
    return counts.getOrDefault(keys, 0);
  }

  boolean standFor(Axis axis) {
    return counts.containsKey(axis.keys().step());
  }

  boolean isFamily(Step step) {
    return !isEmpty() && step.order().stream().anyMatch(this::standFor);
  }
}
