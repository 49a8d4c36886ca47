package dev.goose.internal.dispatch;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A pass's assignments that have been made, and have neither ended nor been given up on. Those that
 * hold no core may be thousands, so they are kept apart from the few that are looked at often. The
 * dispatcher guards it.
 */
public final class RunningAssignments {
  private final List<Assignment> onCores = new ArrayList<>();
  private final Set<Assignment> waits = new LinkedHashSet<>();

  /** Returns those that hold a core. */
  public List<Assignment> onCores() {
    return onCores;
  }

  /** Returns all of them. */
  public Stream<Assignment> stream() {
    return Stream.concat(onCores.stream(), waits.stream());
  }

  boolean isEmpty() {
    return onCores.isEmpty() && waits.isEmpty();
  }

  void add(Assignment assignment) {
    (assignment.holdsCore() ? onCores : waits).add(assignment);
  }

  boolean remove(Assignment assignment) {
    return (assignment.holdsCore() ? onCores : waits).remove(assignment);
  }

  void clear() {
    onCores.clear();
    waits.clear();
  }

  /** Returns whether the oldest wait is late enough to split the jobs that are held up by it. */
  boolean isWaitOverdue() {
    return !waits.isEmpty() && waits.iterator().next().isReclaimDue();
  }
}
