package dev.goose.internal.program;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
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

  /** Returns what a step reads in this pass, and then what it waits for. */
  public List<Port> reads(Step step) {
    if (loaded.get(step.index())) {
      return List.of();
    } else if (waits.isEmpty() || !waits.containsKey(step)) {
      return step.reads();
    }
    List<Port> all = new ArrayList<>(step.reads());
    all.addAll(waits.get(step));
    return all;
  }

  /** Returns some steps, each after those of them that it reads or waits for. */
  List<Step> inOrder(Program program, BitSet needed) {
    List<Step> ordered = new ArrayList<>(needed.cardinality());
    if (waits.isEmpty()) {
      needed.stream().forEach(step -> ordered.add(program.steps().get(step)));
      return ordered;
    }
    BitSet left = (BitSet) needed.clone();
    Deque<Step> path = new ArrayDeque<>();
    while (!left.isEmpty()) {
      Step step = path.isEmpty() ? program.steps().get(left.nextSetBit(0)) : path.pop();
      List<Port> sources = new ArrayList<>(reads(step));
      step.order().forEach(axis -> sources.add(axis.keys()));
      sources.removeIf(source -> !left.get(source.step().index()));
      if (sources.isEmpty()) {
        ordered.add(step);
        left.clear(step.index());
      } else {
        path.push(step);
        path.push(sources.get(0).step());
      }
    }
    return ordered;
  }
}
