package dev.goose.processor.model;

import dev.goose.processor.model.DeclaredStep.Dependency;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline with its names resolved. If it has faults, whatever they obscure is left out.
 *
 * @param steps each after those that it depends on, in an order that no compiler affects
 * @param shapes by the name of the value
 * @param hasTables whether any signature names a table
 */
public record ResolvedPipeline(
    DeclaredPipeline declaration,
    List<ResolvedStep> steps,
    Map<String, ResolvedValue> shapes,
    boolean hasTables) {
  /** Returns the shape of a value that no fault obscures. */
  public ResolvedValue shape(String name) {
    return Objects.requireNonNull(shapes.get(name), name);
  }

  /**
   * A fan-out.
   *
   * @param name the value that holds the collection
   */
  public record Axis(String name, TypeMirror key) {}

  /**
   * A value, with the axes that it is mapped over, outermost first.
   *
   * @param whole its type when read whole, with a {@code Map} for each axis
   */
  public record ResolvedValue(DeclaredValue value, List<Axis> axes, TypeMirror whole) {}

  /** How a step takes one of its dependencies. */
  public enum Access {
    /** A value that is not mapped. */
    PLAIN,
    RESOURCE,
    /** Each element of a collection, or each key of a mapped value. */
    EACH,
    /** Each value of a plain map. */
    EACH_VALUE,
    GATHER,
    OUTCOMES,
    REDUCE,
    AFTER
  }

  /** A dependency, resolved. */
  public record Read(Dependency dependency, DeclaredValue source, Access access) {}

  /**
   * A step, resolved.
   *
   * @param sub the sub-pipeline that it stands for, if it does
   */
  public record ResolvedStep(
      DeclaredStep step, List<Read> reads, List<Axis> axes, @Nullable ResolvedPipeline sub) {}
}
