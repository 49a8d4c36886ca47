package dev.goose.cost;

import java.util.Map;
import java.util.OptionalLong;

/**
 * What is known about one call of a task before it runs.
 *
 * @param inputBytes the size of its arguments, or NaN if that is unknown
 * @param keyHash a hash of its fan-out key, which must be the same in every JVM
 * @param parameters its numeric arguments, by name
 */
public record Call(
    String task, double inputBytes, OptionalLong keyHash, Map<String, Double> parameters) {
  /** Copies the parameters. */
  public Call {
    parameters = Map.copyOf(parameters);
  }

  /** Returns a call of which only the task is known. */
  public static Call of(String task) {
    return of(task, Double.NaN);
  }

  /** Returns a call with no key and no parameters. */
  public static Call of(String task, double inputBytes) {
    return new Call(task, inputBytes, OptionalLong.empty(), Map.of());
  }
}
