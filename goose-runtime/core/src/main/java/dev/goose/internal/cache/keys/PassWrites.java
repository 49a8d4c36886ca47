package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.EntryFile;
import dev.goose.internal.program.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The results that one pass may store, which are discarded if their keys prove to be untrue. */
final class PassWrites {
  private final CacheStore store;
  private final CacheKeys cacheKeys;
  private final Map<Step, List<String>> keys = new HashMap<>();
  private @Nullable PendingWrites pending;
  private boolean running;

  PassWrites(CacheStore store, CacheKeys cacheKeys) {
    this.store = store;
    this.cacheKeys = cacheKeys;
  }

  /** Notes a key, before a result can be stored under it. */
  void expect(Step step, String key) {
    keys.computeIfAbsent(step, unused -> new ArrayList<>()).add(key);
    if (running) {
      notePending(List.of(key), cacheKeys.takeNewFiles());
    }
  }

  /** Notes how the files stand that keys have just been made from, while the pass runs. */
  void noteNewFiles() {
    List<Path> files = cacheKeys.takeNewFiles();
    if (!files.isEmpty()) {
      notePending(List.of(), files);
    }
  }

  /** Starts the pass. */
  void begin() {
    running = true;
    if (!isEmpty() || !cacheKeys.lateSteps().isEmpty()) {
      notePending(all(), cacheKeys.namedFiles());
    }
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  /** Discards the results of some steps, with a warning, and forgets them. */
  void discard(Predicate<Step> steps, String reason, String warning) {
    keys.forEach(
        (step, own) -> {
          if (steps.test(step) && !own.isEmpty()) {
            own.forEach(key -> store.discard(key, reason));
            CacheStore.LOG.log(
                System.Logger.Level.WARNING,
                "The results of '" + step + "' are not cached: " + warning);
            own.clear();
          }
        });
  }

  /** Discards what has been stored since some time. */
  void discardSince(Instant time, String reason) {
    for (String key : all()) {
      try {
        if (!EntryFile.peek(store.entry(key))
            .made()
            .isBefore(time.truncatedTo(ChronoUnit.MILLIS))) {
          store.discard(key, reason);
        }
      } catch (IOException e) {
        // It was never stored.
      }
    }
  }

  /** Lets the results stand, once the pass has ended and their keys have been checked. */
  void end() {
    keys.clear();
    running = false;
    if (pending != null) {
      pending.withdraw();
      pending = null;
    }
  }

  private List<String> all() {
    return keys.values().stream().flatMap(List::stream).toList();
  }

  /** No note is needed until a key rests on a file. */
  private void notePending(List<String> results, List<Path> files) {
    try {
      if (pending != null) {
        pending.add(results, files);
      } else if (!files.isEmpty()) {
        pending = PendingWrites.make(store, results, files);
      }
    } catch (IOException e) {
      // A store that cannot take this will take no result either.
      CacheStore.LOG.log(System.Logger.Level.WARNING, "Could not write in the cache: " + e);
    }
  }
}
