package dev.goose.internal.schedule;

import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decides from the values of its conditions and of its guard whether a call is to be made. */
final class Conditions {
  private Conditions() {}

  /** Returns null if a condition's handle is true, and otherwise what its readers are to write. */
  private static Handle.@Nullable Absent absenceUnless(Object handle, Port condition) {
    if (handle instanceof Handle.Absent absent) {
      return absent;
    }
    return Boolean.TRUE.equals(handle) ? null : new Handle.Skipped(condition.index());
  }

  /**
   * Returns what a call is to write instead of being made, or null if it is to be made.
   *
   * @param clauseSizes those of the step's guard, if it has one
   * @param handles gives those of the step's conditions, and then of its guard
   */
  static Handle.@Nullable Absent absenceOf(
      Step step, int @Nullable [] clauseSizes, IntFunction<Object> handles) {
    List<Port> conditions = step.conditions();
    Handle.Absent absent = null;
    for (int i = 0; i < conditions.size() && absent == null; i++) {
      absent = absenceUnless(handles.apply(i), conditions.get(i));
    }
    return clauseSizes == null
            || absent instanceof Handle.Skipped
            || holds(clauseSizes, conditions.size(), handles)
        ? absent
        : Handle.Unneeded.HANDLE;
  }

  private static boolean holds(int[] clauseSizes, int first, IntFunction<Object> handles) {
    int at = first;
    for (int size : clauseSizes) {
      boolean all = true;
      for (int end = at + size; at < end; at++) {
        all &= Boolean.TRUE.equals(handles.apply(at));
      }
      if (all) {
        return true;
      }
    }
    return false;
  }
}
