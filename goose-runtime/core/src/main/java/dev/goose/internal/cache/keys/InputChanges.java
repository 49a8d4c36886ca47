package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares what goes into a pipeline's keys with what did last time, to say why there is a miss.
 * Each thing is known by the words that would tell of a change in it.
 */
final class InputChanges {
  /** How much of a digest is kept, where one is kept for each key of a fan-out. */
  private static final int PREFIX = 8;

  private final CacheStore store;
  private final List<String> names;
  private final Map<String, String> before;
  private final Map<String, String> now;
  private final Map<Step, String> own = new HashMap<>();

  /** Starts from the previous run, which an earlier attempt at this one has already read. */
  InputChanges(CacheStore store, Program program, BitSet outputs, @Nullable InputChanges earlier) {
    this.store = store;
    // The last run for the same outputs counts most, as others may since have seen the change.
    names = List.of("pipeline " + program.name(), "outputs " + program.name() + outputs);
    before = earlier == null ? new HashMap<>() : earlier.before;
    if (earlier == null) {
      names.forEach(name -> before.putAll(store.note(name)));
    }
    now = new HashMap<>(before);
  }

  /** Notes something that all a step's keys rest on. */
  String note(Step step, String change, String digest) {
    if (differs(change, digest)) {
      own.putIfAbsent(step, change);
    }
    return digest;
  }

  /** Returns the first of those that changed, if any did. */
  @Nullable String of(Step step) {
    return own.get(step);
  }

  /** Notes a digest, and returns whether the previous run had another. */
  boolean differs(String change, String digest) {
    now.put(change, digest);
    return !digest.equals(before.getOrDefault(change, digest));
  }

  /**
   * Notes some digests, and returns a test for one that the previous run did not have among its.
   */
  Predicate<String> noteEach(String change, Stream<String> digests) {
    String all = digests.map(digest -> digest.substring(0, PREFIX)).collect(Collectors.joining());
    if (!differs("each: " + change, all)) {
      return digest -> false;
    }
    String earlier = before.getOrDefault("each: " + change, "");
    Set<String> seen = new HashSet<>();
    for (int at = 0; at + PREFIX <= earlier.length(); at += PREFIX) {
      seen.add(earlier.substring(at, at + PREFIX));
    }
    return digest -> !seen.contains(digest.substring(0, PREFIX));
  }

  void save() {
    if (!now.equals(before)) {
      names.forEach(name -> store.note(name, now));
    }
  }
}
