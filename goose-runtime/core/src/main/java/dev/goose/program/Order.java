package dev.goose.program;

/** What the cache wants done about one call. It is plain data, and travels with the call. */
public sealed interface Order {
  /** The cache's folder, and the most that it may hold. */
  record Place(String folder, long mostBytes) {}

  /** Nothing that runs will read the value, so write null instead. */
  record Skip() implements Order {}

  /** Take the value from the cache. */
  record Load(Place place, String key) implements Order {}

  /**
   * Make the call, and store its value.
   *
   * @param namesFiles whether the value may hold paths, whose files must then stay as they are
   */
  record Keep(Place place, String key, boolean namesFiles) implements Order {}
}
