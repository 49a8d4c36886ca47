package dev.goose.internal.stage;

import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import java.util.List;

/**
 * One call of a stage, as an object. Runs keep calls in arrays, and make these only for a graph.
 *
 * @param seconds the predicted time, or NaN
 */
public record StageCall(Step step, int cell, double seconds, List<Read> reads) {
  /** The value of a port that one of the stage's cells sees. */
  public record Read(Port port, int cell) {
    /** Takes a place as {@link CallGraph} has it: a slot if the stage writes it, or else a cell. */
    static Read at(Port port, int place, boolean writtenHere) {
      return new Read(port, writtenHere ? place / port.space().ports().size() : place);
    }
  }
}
