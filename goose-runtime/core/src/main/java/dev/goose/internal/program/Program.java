package dev.goose.internal.program;

import dev.goose.flow.Blueprint;
import dev.goose.internal.flow.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A blueprint with its sub-pipelines dissolved.
 *
 * @param results for each of the blueprint's values, the port of the root space that has all of it
 * @param finals the results that nothing in the blueprint reads, and every side effect
 * @param conditions each condition, in the order in which they are asked, with the ports that say
 *     whether it holds for any key of some of its axes, those with the most axes left first
 * @param carried the axes along which a value is carried from key to key
 * @param caches whether any task keeps its results between runs
 * @param writesFiles whether any task takes scratch space
 */
public record Program(
    String name,
    List<Step> steps,
    List<Port> ports,
    List<Space> spaces,
    List<TaskId> tasks,
    List<Port> results,
    List<Port> finals,
    Map<Port, List<Port>> conditions,
    Set<Axis> carried,
    boolean caches,
    boolean writesFiles) {

  /**
   * Returns the program of a blueprint. Its constants are the blueprint's inputs, then one for each
   * overridden value.
   */
  public static Program of(Blueprint<?> blueprint, List<Value> overridden) {
    return of(blueprint, overridden, new BitSet());
  }

  /**
   * Returns the same steps, of which some, given by index, are to be skipped and so need nothing.
   */
  public static Program of(Blueprint<?> blueprint, List<Value> overridden, BitSet skipped) {
    return new Inliner(blueprint, overridden, skipped).program();
  }

  /** Returns the steps that have needs, such as a GPU, and that one of the constants skips. */
  public BitSet needsSkippedBy(List<@Nullable Object> constants) {
    Predicate<Port> isFalse =
        port ->
            port.step().operation() instanceof Operation.Condition test
                && port.step().reads().get(0).step().operation()
                    instanceof Operation.Constant constant
                && Boolean.valueOf(!test.wanted()).equals(constants.get(constant.position()));
    BitSet skipped = new BitSet();
    if (conditions.keySet().stream().anyMatch(isFalse)) {
      steps.stream()
          .filter(step -> step.needsPermits() && step.conditions().stream().anyMatch(isFalse))
          .forEach(step -> skipped.set(step.index()));
    }
    return skipped;
  }

  /** Returns the space of the steps that run once. */
  public Space root() {
    return spaces.get(0);
  }

  /** Returns whether any step is mapped. If none is, a pass is one stage that tolerates nothing. */
  boolean fansOut() {
    return spaces.size() > 1;
  }

  /** Returns the port that has a value, gathered if it is mapped. */
  public Port result(Value value) {
    return results.get(value.index());
  }
}
