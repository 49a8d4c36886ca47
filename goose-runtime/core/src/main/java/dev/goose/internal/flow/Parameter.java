package dev.goose.internal.flow;

import java.util.List;

/**
 * How a task reads one value.
 *
 * @param view the names of the parts of it that the task can see, or none if it sees them all
 * @param along the axes to gather or fold, or none for all; or the one that a state is carried
 *     along
 * @param optional whether it arrives as an {@code Optional}, which is empty if it was skipped
 * @param carried for {@link Mode#PREVIOUS}, the name of the mapped value; the source is the first
 */
public record Parameter(
    Value source,
    Mode mode,
    List<String> view,
    List<Value> along,
    boolean optional,
    String carried) {
  /** Reads all of the value. */
  public Parameter(Value source, Mode mode) {
    this(source, mode, List.of(), List.of(), false, "");
  }

  /** Returns the source's axes that a gather or fold takes in. */
  public List<Value> collectedAxes() {
    return along.isEmpty()
        ? source.axes()
        : source.axes().stream().filter(along::contains).toList();
  }

  /** Returns the axes that this maps its task over. */
  public List<Value> mappedAxes() {
    return switch (mode) {
      case PAIRED, PAIRED_OUTCOME -> source.axes();
      case ELEMENT, MAP_VALUE -> List.of(source);
      case WHOLE, OUTCOMES, REDUCED ->
          along.isEmpty()
              ? List.of()
              : source.axes().stream().filter(axis -> !along.contains(axis)).toList();
      case PREVIOUS, AFTER, WHEN, UNLESS -> List.of();
    };
  }

  /** The ways to read. */
  public enum Mode {
    /** All of it; a mapped source arrives as a map. */
    WHOLE,
    /** A mapped source as a map of outcomes. */
    OUTCOMES,
    /** A mapped source's value for the same key. */
    PAIRED,
    /** A mapped source's outcome for the same key. */
    PAIRED_OUTCOME,
    /** A mapped value for the key before, and the source for the first key. */
    PREVIOUS,
    /** One element of a collection. */
    ELEMENT,
    /** One value of a map. */
    MAP_VALUE,
    /** Two neighbouring parts of a mapped source, to fold into one. */
    REDUCED,
    /** Nothing, but only once the source is done. */
    AFTER,
    /** Nothing, but only if the source is true. */
    WHEN,
    /** Nothing, but only if the source is false. */
    UNLESS;

    /** Returns whether the task's code is given a value. */
    public boolean isArgument() {
      return this != AFTER && !isCondition();
    }

    /** Returns whether it can skip the task. */
    public boolean isCondition() {
      return this == WHEN || this == UNLESS;
    }
  }
}
