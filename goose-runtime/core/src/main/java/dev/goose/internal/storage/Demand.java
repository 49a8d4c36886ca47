package dev.goose.internal.storage;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is still to be asked of one value, in this pass and for the outputs that are expected.
 *
 * @param name what users call the value
 * @param task what history calls the task that makes it
 * @param readers how many tasks will take it, where one that is mapped counts as two
 * @param view the names of the parts that those can see between them, or null for all
 * @param requested whether the caller gets it, and so it must outlive the run
 * @param together whether each reader is one call in this pass, so that all may run at once
 * @param tasks the tasks that will take it
 */
public record Demand(
    String name,
    String task,
    int readers,
    @Nullable Set<String> view,
    boolean requested,
    boolean together,
    List<Reader> tasks) {

  /** The methods of one name in a class. */
  public record Method(Class<?> owner, String name) {}

  /**
   * A task that takes a value. What costs time to find out is found only when it is asked for.
   *
   * @param view the parts that it can see, or null for all
   * @param cached whether its result is stored whole
   * @param code where its code starts, if that is known
   * @param results the demand for its result, and then for each output that is a part of that
   */
  public record Reader(
      @Nullable List<String> view,
      boolean cached,
      Supplier<Optional<Method>> code,
      Supplier<List<Demand>> results) {}
}
