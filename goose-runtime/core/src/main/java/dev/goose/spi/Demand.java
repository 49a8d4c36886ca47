package dev.goose.spi;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.internal.graph.format.Quantities;
import java.util.List;

/**
 * What a driver's runs could use now. A run that has yet to get a worker cannot be planned, and
 * gives the widths and times that history has for it.
 *
 * @param groups a group for each kind of need that a running request has, even if none of its calls
 *     can start yet; none while nothing runs
 */
public record Demand(List<Group> groups) {
  /** That of a driver that is running nothing. */
  public static final Demand NONE = new Demand(List.of());

  /**
   * Calls that have the same needs.
   *
   * @param task the name of one of their tasks, for messages
   * @param calls how many are running or could start now, within their {@code maxConcurrent}
   * @param seconds the predicted time, added up, of those in the jobs that are running or could
   *     start now; NaN if history lacks one
   * @param memory the bytes of heap that history expects a call of the hungriest task to take, or 0
   */
  public record Group(String task, Needs needs, int calls, double seconds, long memory) {
    /**
     * Returns the error for calls that no worker can hold.
     *
     * @param workers what the workers have, to follow "but"
     * @param advice as {@link RemoteExecutor#adviceOnNeeds} gives it
     */
    public GooseException cannotBeHeld(String workers, String advice) {
      return new GooseException(
          "No worker can hold task '%s'. It needs cpus = %s, memory = %s, gpus = %s, labels = %s, but %s. Lower its needs, or %s."
              .formatted(
                  task,
                  needs.cpus(),
                  Quantities.formatBytes((double) needs.memory()),
                  needs.gpus(),
                  needs.labels(),
                  workers,
                  advice));
    }
  }

  /** Copies the list. */
  public Demand {
    groups = List.copyOf(groups);
  }

  /**
   * Returns how many cores could be kept busy: 0 while nothing runs, and otherwise at least 1.
   * Calls that wait take none.
   */
  public int cores() {
    long cores = groups.stream().mapToLong(each -> (long) each.calls * each.needs.cpus()).sum();
    return groups.isEmpty() ? 0 : (int) Math.max(1, Math.min(Integer.MAX_VALUE, cores));
  }

  /** Returns how long the predicted work would take on one core, or NaN if that is unknown. */
  public double coreSeconds() {
    return groups.stream()
        .filter(each -> !each.needs.waits())
        .mapToDouble(each -> each.seconds * each.needs.cpus())
        .sum();
  }
}
