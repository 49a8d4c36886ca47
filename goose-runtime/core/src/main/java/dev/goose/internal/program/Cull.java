package dev.goose.internal.program;

import java.util.BitSet;
import java.util.List;

/**
 * What it takes to have some ports.
 *
 * @param steps the steps that must be done, by index
 * @param reused the ports that are at hand and stand in for theirs, by index
 */
public record Cull(BitSet steps, BitSet reused) {
  /** Works back from the wanted ports, stopping at those that are at hand. */
  public static Cull of(Program program, BitSet wanted, BitSet atHand) {
    return of(program, wanted, atHand, CachedSteps.NONE);
  }

  /** As {@link #of(Program, BitSet, BitSet)}, and stopping too at steps that are loaded. */
  public static Cull of(Program program, BitSet wanted, BitSet atHand, CachedSteps cachedSteps) {
    BitSet demanded = (BitSet) wanted.clone();
    BitSet steps = new BitSet(program.steps().size());
    // Ports are numbered in the order of their steps, so one sweep backwards is enough.
    for (int port = demanded.length() - 1; port >= 0; port = demanded.previousSetBit(port - 1)) {
      Step step = program.ports().get(port).step();
      if (!atHand.get(port) && !steps.get(step.index())) {
        steps.set(step.index());
        List<Port> reads = cachedSteps.reads(step);
        for (int i = 0; i < reads.size(); i++) {
          demanded.set(reads.get(i).index());
        }
      }
    }
    demanded.and(atHand);
    return new Cull(steps, demanded);
  }
}
