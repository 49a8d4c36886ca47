package dev.goose.internal.program;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the cache wants done about one call. It is plain data, and travels with the call. */
public sealed interface CacheAction {
  /**
   * The cache's folder, what tells it from another at that path, and the most that it may hold.
   *
   * @param constantOwners the classes whose constants results may hold
   */
  record Place(String folder, String identity, long mostBytes, List<String> constantOwners) {}

  /** An action that ends with the call's value at hand. */
  sealed interface OnValue extends CacheAction {
    Place place();

    /** Returns whether keys rest on the value, so that an {@link Observation} must be reported. */
    boolean observes();
  }

  /** Nothing that runs will read the value, so write null instead. */
  record Skip() implements CacheAction {}

  /**
   * Take the value from the cache.
   *
   * @param entry what is stored, if it is small and so was read whole to be checked
   */
  @SuppressWarnings("ArrayRecordComponent") // Sent, never compared.
  record Load(Place place, String key, byte @Nullable [] entry, boolean observes)
      implements OnValue {}

  /**
   * Make the call, and show its value to the cache.
   *
   * @param key what to store the value under, or null not to store it
   * @param watch how to tell of paths in the value, or null if its type can hold none
   * @param version how to record its checksum, or null if its readers rest on the value itself
   */
  record Keep(
      Place place,
      @Nullable String key,
      @Nullable Watch watch,
      @Nullable Version version,
      boolean observes)
      implements OnValue {}

  /**
   * Where to record the checksum of a value.
   *
   * @param checksum that of the value which the same call gave before, if it has been made before
   */
  record Version(String step, long callKey, @Nullable Long checksum) {}

  /**
   * Where to note the files that a value turns out to name.
   *
   * @param directory the run's working directory
   * @param known the paths that earlier runs have noted
   */
  record Watch(String step, String callKey, String directory, Set<String> known) {}
}
