package dev.goose.internal.program;

import java.util.BitSet;
import java.util.List;

/**
 * The steps, by index, that a pass does not do in full, because of the cache.
 *
 * @param loaded those that run in no cell, and so read nothing
 * @param partial those that skip some cells, and so are of no use to a later pass
 */
public record CachedSteps(BitSet loaded, BitSet partial) {
  /** Those of a pass that has no cache. Do not change it. */
  public static final CachedSteps NONE = new CachedSteps(new BitSet(), new BitSet());

  /** Returns what a step reads in this pass. */
  public List<Port> reads(Step step) {
    return loaded.get(step.index()) ? List.of() : step.reads();
  }
}
