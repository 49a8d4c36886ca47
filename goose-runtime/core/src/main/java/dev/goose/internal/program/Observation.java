package dev.goose.internal.program;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the cache needs to know of a call's result if keys rest on it. It is taken where the call
 * ran, and travels to the driver in place of the result.
 *
 * @param writes the content of each of the step's writes
 * @param bytes an estimate of the room that the result takes, or NaN
 */
public record Observation(List<Content> writes, double bytes) {
  /**
   * The digest of one value, and what the driver must add to it to make a fingerprint.
   *
   * @param digest null if the value has none
   * @param doubt why it has none
   * @param code the user's classes in the value. A lambda's class has no name that another JVM
   *     knows, so one of its instances stands for it
   * @param paths the paths in the value, whose files the driver reads
   */
  public record Content(
      @Nullable String digest, String doubt, List<Object> code, List<Path> paths) {
    /** Returns the content of a value that has no digest. */
    public static Content inDoubt(String reason) {
      return new Content(null, reason, List.of(), List.of());
    }
  }

  /** Returns this with each value in doubt whose code cannot be sent to the driver. */
  public Observation portable(Predicate<List<Object>> canTravel) {
    Content unsent = Content.inDoubt("a lambda in it cannot be sent to the driver by itself");
    return new Observation(
        writes.stream()
            .map(value -> value.code().isEmpty() || canTravel.test(value.code()) ? value : unsent)
            .toList(),
        bytes);
  }
}
