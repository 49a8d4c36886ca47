package dev.goose.plan;

import java.util.OptionalInt;

/** Says how many keys each fan-out of a dump has, for an {@link Expansion}. */
public interface Widths {
  /**
   * Returns the number of keys on an axis, which must be at least 1.
   *
   * @param implied the width that follows from {@link #calls}, if any does
   */
  int of(String axis, OptionalInt implied);

  /** Returns how many times a run calls a task, if that is known. */
  default OptionalInt calls(String task) {
    return OptionalInt.empty();
  }
}
