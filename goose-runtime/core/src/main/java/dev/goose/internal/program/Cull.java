package dev.goose.internal.program;

import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * What it takes to have some ports.
 *
 * @param steps the steps that must be done, by index
 * @param reused the ports that are at hand and stand in for theirs, by index
 */
public record Cull(BitSet steps, BitSet reused) {
  /** Works back from the wanted ports, stopping at those that are at hand. */
  public static Cull of(Program program, BitSet wanted, BitSet atHand) {
    return of(program, wanted, atHand, Step::reads);
  }

  /**
   * As {@link #of(Program, BitSet, BitSet)}, for steps whose reads differ in some pass.
   *
   * @param reads asked once of each step that is needed
   */
  public static Cull of(
      Program program, BitSet wanted, BitSet atHand, Function<Step, List<Port>> reads) {
    BitSet demanded = (BitSet) wanted.clone();
    BitSet steps = new BitSet(program.steps().size());
    // Ports are numbered in the order of their steps, so the sweep seldom has to go back up.
    for (int port = demanded.length() - 1; port >= 0; port = demanded.previousSetBit(port - 1)) {
      Step step = program.ports().get(port).step();
      if (!atHand.get(port) && !steps.get(step.index())) {
        steps.set(step.index());
        List<Port> needed = reads.apply(step);
        for (int i = 0; i < needed.size(); i++) {
          int source = needed.get(i).index();
          port = demanded.get(source) ? port : Math.max(port, source + 1);
          demanded.set(source);
        }
      }
    }
    demanded.and(atHand);
    return new Cull(steps, demanded);
  }
}
