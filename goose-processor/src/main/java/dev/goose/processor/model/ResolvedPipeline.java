package dev.goose.processor.model;

import dev.goose.processor.model.DeclaredStep.Dependency;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
  public record Axis(String name, TypeMirror key) {
    /** Returns the names of some axes. Axes are compared by name, as types have no equality. */
    public static List<String> names(List<Axis> axes) {
      return axes.stream().map(Axis::name).toList();
    }
  }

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
    /** Each key of a mapped value, even one that failed. */
    EACH_OUTCOME,
    /** A mapped value's key before. The read's source is what the first key gets. */
    PREVIOUS,
    GATHER,
    OUTCOMES,
    REDUCE,
    AFTER,
    WHEN,
    UNLESS
  }

  /**
   * A dependency, resolved.
   *
   * @param along the axes that it gathers or folds, if it leaves others; or the one that a state
   *     follows
   * @param optional whether the value is wrapped in an {@code Optional}, which is empty if skipped
   */
  public record Read(
      Dependency dependency,
      DeclaredValue source,
      Access access,
      List<String> along,
      boolean optional) {
    public Read(Dependency dependency, DeclaredValue source, Access access) {
      this(dependency, source, access, List.of(), false);
    }

    /** Returns the same read, along some axes. */
    public Read along(List<String> axes) {
      return new Read(dependency, source, access, axes, optional);
    }

    /** Returns the same read, wrapped in an {@code Optional}. */
    public Read asOptional() {
      return new Read(dependency, source, access, along, true);
    }

    /** Returns the row that the step sees of its source, if that is a table. */
    public Optional<RowType> view() {
      if (!dependency.mode().isArgument()) {
        return Optional.empty();
      }
      return optional
          ? JavaTypes.inOptional(dependency.type()).flatMap(RowType::ofTable)
          : RowType.ofTable(dependency.type());
    }
  }

  /**
   * A step, resolved.
   *
   * @param sub the sub-pipeline that it stands for, if it does
   */
  public record ResolvedStep(
      DeclaredStep step, List<Read> reads, List<Axis> axes, @Nullable ResolvedPipeline sub) {}
}
