package dev.goose.internal.program;

import dev.goose.flow.Blueprint;
import dev.goose.internal.flow.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    return new Inliner(blueprint, overridden).program();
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
