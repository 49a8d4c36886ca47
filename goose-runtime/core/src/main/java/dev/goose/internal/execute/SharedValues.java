package dev.goose.internal.execute;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.storage.Demand;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says, for one pass, which values can be seen by more than the one call that reads them. */
final class SharedValues {
  private static final byte OWNED = 1;
  private static final byte SHARED = 2;

  private final Program program;
  private final Demands demands;
  private final RunningCalls runningCalls;

  /** What the graph alone says of each port, or zero. Threads that race only repeat the work. */
  private byte @Nullable [] byGraph;

  SharedValues(Program program, Demands demands, RunningCalls runningCalls) {
    this.program = program;
    this.demands = demands;
    this.runningCalls = runningCalls;
  }

  /** Returns the port that gives a call one of its arguments. */
  static Port sourceOf(Step step, int position) {
    return step.reads().get(step.shape() == Step.Shape.BRANCH ? 0 : position);
  }

  /** Returns whether another task or the caller can see a port's value, or a part of it. */
  boolean isShared(Port port) {
    Step step = port.step();
    if (isSharedByGraph(port)) {
      return true;
    } else if (step.operation() instanceof Operation.Call) {
      return runningCalls.passesOnSharedParts(step);
    }
    // GOOSE's own steps hand on what they read. A gather's other reads are its keys.
    List<Port> sources = step.gathers() ? step.reads().subList(0, 1) : step.inputs();
    return sources.stream().anyMatch(this::isShared);
  }

  private boolean isSharedByGraph(Port port) {
    byte[] known = byGraph;
    if (known == null) {
      known = new byte[program.ports().size()];
      byGraph = known;
    }
    if (known[port.index()] == 0) {
      known[port.index()] = hasOtherReaders(port) ? SHARED : OWNED;
    }
    return known[port.index()] == SHARED;
  }

  private boolean hasOtherReaders(Port port) {
    Operation operation = port.step().operation();
    if (operation instanceof Operation.Constant
        || operation instanceof Operation.Key
        || operation instanceof Operation.Previous) {
      return true;
    }
    // The first of a step's writes is the record that holds the others.
    List<Port> writes = port.step().writes();
    int readers = 0;
    for (Port overlapping : port == writes.get(0) ? writes : List.of(port, writes.get(0))) {
      Demand demand = demands.of(overlapping);
      readers += demand.readers() + (demand.requested() ? 1 : 0);
    }
    return readers > 1;
  }
}
