package dev.goose.internal.program;

import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * How the cache changes the steps of a pass. The sets are of indexes.
 *
 * @param loaded the steps that run in no cell, and so read nothing
 * @param partial the steps that skip some cells, and so are of no use to a later pass
 * @param streamed the ports whose values are observed as they pass
 * @param waits for each step, the ports of its own space that it waits for without reading them,
 *     since they tell whether it is needed. They form no cycle
 */
public record CachedSteps(
    BitSet loaded, BitSet partial, BitSet streamed, Map<Step, List<Port>> waits) {
  /** Those of a pass that has no cache. Do not change it. */
  public static final CachedSteps NONE =
      new CachedSteps(new BitSet(), new BitSet(), new BitSet(), Map.of());

  /** Returns what a step reads in this pass, then its guard, and then what else it waits for. */
  public List<Port> reads(Step step, Guards guards) {
    if (loaded.get(step.index())) {
      return List.of();
    } else if (waits.isEmpty() || !waits.containsKey(step)) {
      return guards.reads(step);
    }
    return Lists.joined(guards.reads(step), waits.get(step));
  }
}
