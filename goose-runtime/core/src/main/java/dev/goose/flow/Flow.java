package dev.goose.flow;

import dev.goose.internal.flow.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pipeline with its inputs, ready to run any number of times. Immutable. */
public final class Flow<P> {
  private final Blueprint<P> blueprint;
  private final List<@Nullable Object> inputs;
  private final Map<Value, @Nullable Object> overrides;

  Flow(
      Blueprint<P> blueprint,
      List<@Nullable Object> inputs,
      Map<Value, @Nullable Object> overrides) {
    this.blueprint = blueprint;
    this.inputs = inputs;
    this.overrides = overrides;
  }

  /**
   * Returns a flow in which a value stands in for a task, so that what only the task needed is
   * culled. For a mapped task, give a map with every key that its readers will ask for.
   */
  public <T> Flow<P> with(Output<P, T> output, @Nullable T value) {
    Value replaced = blueprint.find(output);
    if (replaced.kind() == Value.Kind.ASSEMBLY) {
      throw new IllegalArgumentException(
          "'" + output + "' only bundles a sub-pipeline's outputs; replace its components instead");
    }
    Map<Value, @Nullable Object> more = new HashMap<>(overrides);
    more.put(replaced, value);
    return new Flow<>(blueprint, inputs, Collections.unmodifiableMap(more));
  }

  /** Returns the pipeline. */
  public Blueprint<P> blueprint() {
    return blueprint;
  }

  /**
   * Returns the values of the inputs, in order.
   *
   * @hidden
   */
  public List<@Nullable Object> inputs() {
    return inputs;
  }

  /**
   * Returns the values that stand in for tasks.
   *
   * @hidden
   */
  public Map<Value, @Nullable Object> overrides() {
    return overrides;
  }

  @Override
  public String toString() {
    return blueprint.name();
  }
}
