package dev.goose.internal.flow;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One checked statement of a blueprint. It reads only values that earlier ones declare, but for the
 * key before.
 */
public sealed interface Declaration {
  /** A value that the caller supplies. */
  record Input(Value value) implements Declaration {}

  /** A value that each worker makes from inputs. */
  record Resource(Value value, List<Value> inputs, Body body) implements Declaration {}

  /** A task, with the parameters that are no arguments last. */
  record Task(Value value, List<Parameter> parameters, Policy policy, Body body, List<Part> parts)
      implements Declaration {}

  /** A component of a task's result, and the code that takes it out. */
  record Part(Value value, Body accessor) {}

  /** A sub-pipeline, whose {@code inputs} are bound by the parameters in the same positions. */
  record Use(
      String name,
      List<Value> axes,
      List<Parameter> parameters,
      Blueprint<?> pipeline,
      List<Value> inputs,
      List<Export> exports,
      @Nullable Loop loop)
      implements Declaration {}

  /** Has a sub-pipeline run again, with its one export as an input, until a value of it is true. */
  record Loop(Value feeds, Value until, int limit) {}

  /** A value that is the sub-pipeline's value {@code inner}. */
  record Export(Value value, Value inner) {}
}
