package dev.goose.flow;

/** How a task reads one value. */
public record Parameter(Value source, Mode mode) {
  /** The ways to read. */
  public enum Mode {
    /** All of it; a mapped source arrives as a map. */
    WHOLE,
    /** A mapped source as a map of outcomes. */
    OUTCOMES,
    /** A mapped source's value for the same key. */
    PAIRED,
    /** One element of a collection. */
    ELEMENT,
    /** One value of a map. */
    MAP_VALUE,
    /** Two neighbouring parts of a mapped source, to fold into one. */
    REDUCED,
    /** Nothing, but only once the source is done. */
    AFTER
  }
}
