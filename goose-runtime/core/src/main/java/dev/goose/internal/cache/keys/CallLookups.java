package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheFailedException;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.EntryFile;
import dev.goose.internal.flow.Caching;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Step;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks up the calls that are needed, says what to do about each, and remembers what it found. */
final class CallLookups {
  private static final String HIT = "hit";

  /** Stands for the cause of a key's being new, which may not be known until its pass has ended. */
  private static final String ABSENT = "not stored yet";

  /**
   * Opening a small entry costs more than its bytes, so a pass holds so much instead of reading it
   * again.
   */
  private static final long MOST_BYTES_HELD = Runtime.getRuntime().maxMemory() / 50;

  private record Found(String words, CacheAction.@Nullable Load load) {}

  /** The files that the entries found during this pass name, as they were then. */
  final Map<Path, String> namedByLateHits = new HashMap<>();

  /** The steps whose checksums this pass has workers record. */
  final Set<Step> recorded = new HashSet<>();

  private final CacheStore store;
  private final CacheKeys cacheKeys;
  private final PassWrites writes;
  private final @Nullable String fault;

  /** For each cached step, what was first found for each call: a hit, or why there was none. */
  private final Map<Step, @Nullable String[]> findings = new LinkedHashMap<>();

  /** For each cached family, how many of its calls each finding was made for. */
  private final Map<Step, Map<String, Integer>> memberFindings = new HashMap<>();

  /** What was found of calls before their turn came. Others may have been skipped because of it. */
  private final Map<CallKey, Found> foundEarly = new HashMap<>();

  private CacheAction.Place place;
  private long bytesHeld;
  private boolean hasLateHits;

  /**
   * Starts with no findings.
   *
   * @param fault why the cache cannot be used, if it cannot
   */
  CallLookups(
      CacheStore store,
      CacheAction.Place place,
      CacheKeys cacheKeys,
      PassWrites writes,
      @Nullable String fault) {
    this.store = store;
    this.place = place;
    this.cacheKeys = cacheKeys;
    this.writes = writes;
    this.fault = fault;
  }

  void startPass() {
    bytesHeld = 0;
    hasLateHits = false;
    namedByLateHits.clear();
    foundEarly.clear();
  }

  /** Returns whether a key that was made during this pass has been found in the store. */
  boolean hasLateHits() {
    return hasLateHits;
  }

  /** Notes that a step is needed, whose calls have no keys. */
  void noteUnkeyed(Step step) {
    if (fault != null && step.policy().caching() != null) {
      findings.put(step, new String[] {fault});
    }
  }

  /** Returns whether {@link #consult} will have a call loaded, should it prove to be needed. */
  boolean isHit(Step step, CallKey call) {
    return foundEarly.computeIfAbsent(call, unused -> lookUp(step, call)).load() != null;
  }

  /** Returns what to do about a call that is needed, or null if it is simply to run. */
  @Nullable CacheAction consult(CallKey call) {
    Step step = call.step;
    if (!StepRoles.isObservedByRunner(step) || call.skipped) {
      return null;
    } else if (call.reported) {
      throw new CacheFailedException(
          CacheFailedException.Kind.FAULT, "keys rest on a value of '" + step + "' that has gone");
    }
    boolean observes = call.values != null;
    if (step.policy().caching() == null) {
      return observes
          ? new CacheAction.Keep(place(), null, null, null, true)
          : keep(step, call, null);
    }
    Found found = foundEarly.isEmpty() ? null : foundEarly.remove(call);
    found = found == null ? lookUp(step, call) : found;
    @Nullable String[] words =
        findings.computeIfAbsent(step, unused -> new String[cacheKeys.calls.of(step).size()]);
    if (cacheKeys.roles.placeholders.isFamily(step)) {
      memberFindings
          .computeIfAbsent(step, unused -> new HashMap<>())
          .merge(reasonOf(call, found.words()), 1, Integer::sum);
    } else if (words[call.index] == null) {
      words[call.index] = found.words();
    }
    String key = call.key;
    if (found.load() != null) {
      return found.load();
    } else if (key == null) {
      return observes ? new CacheAction.Keep(place(), null, null, null, true) : null;
    }
    writes.expect(step, key);
    return keep(step, call, key);
  }

  /** Returns whether a cached step has been needed. */
  boolean hasFindings(Step step) {
    return findings.containsKey(step);
  }

  /** Returns, for each cached step that was needed, words such as "2 hits, 1 miss: it expired". */
  Map<Step, String> findings() {
    Map<Step, String> described = new HashMap<>();
    findings.forEach((step, found) -> described.put(step, describe(step, found)));
    return described;
  }

  private String describe(Step step, @Nullable String[] found) {
    Map<String, Integer> tally = new TreeMap<>(memberFindings.getOrDefault(step, Map.of()));
    for (int call = 0; call < found.length; call++) {
      String words = found[call];
      if (words != null) {
        tally.merge(
            words.equals(ABSENT) ? reasonOf(cacheKeys.calls.of(step).get(call), words) : words,
            1,
            Integer::sum);
      }
    }
    int hits = Objects.requireNonNullElse(tally.remove(HIT), 0);
    int misses = tally.values().stream().mapToInt(count -> count).sum();

    List<String> counts = new ArrayList<>();
    if (hits > 0) {
      counts.add(count(step, hits, HIT, "hits"));
    }
    if (misses > 0) {
      String why = tally.keySet().stream().limit(3).collect(Collectors.joining("; "));
      counts.add(count(step, misses, "miss", "misses") + ": " + why);
    }
    return String.join(", ", counts);
  }

  private static String reasonOf(CallKey call, String words) {
    return words.equals(ABSENT) ? Objects.requireNonNullElse(call.cause, words) : words;
  }

  private static String count(Step step, int count, String one, String many) {
    return step.order().isEmpty() ? one : count + " " + (count == 1 ? one : many);
  }

  private @Nullable CacheAction keep(Step step, CallKey call, @Nullable String key) {
    CacheAction.Version version = cacheKeys.of(step).versionOf(call);
    if (version != null) {
      recorded.add(step);
    }
    return key == null && call.watch == null && version == null
        ? null
        : new CacheAction.Keep(place(), key, call.watch, version, call.values != null);
  }

  private Found lookUp(Step step, CallKey call) {
    String key = call.key;
    if (key == null) {
      return new Found(call.doubt, null);
    }
    Caching caching = Objects.requireNonNull(step.policy().caching());
    try {
      EntryFile.Contents entry = EntryFile.check(store.entry(key), key);
      Duration expiry = caching.expiry();
      if (expiry != null
          && Duration.between(entry.header().made(), Instant.now()).abs().compareTo(expiry) >= 0) {
        return new Found("it expired", null);
      } else if (!cacheKeys.areUnchanged(entry.header().named())) {
        return new Found("a file that its result names changed", null);
      }
      byte[] whole = bytesHeld < MOST_BYTES_HELD ? entry.whole() : null;
      bytesHeld += whole == null ? 0 : whole.length;
      if (cacheKeys.isLate(step)) {
        hasLateHits = true;
        entry.header().named().forEach(namedByLateHits::putIfAbsent);
      }
      return new Found(HIT, new CacheAction.Load(place(), key, whole, call.values != null));
    } catch (NoSuchFileException e) {
      return new Found(Objects.requireNonNullElse(store.discards.reasonFor(key), ABSENT), null);
    } catch (IOException e) {
      return new Found("its entry is damaged", null);
    }
  }

  /** Returns the place with all the owners of constants so far, which are only ever added to. */
  private CacheAction.Place place() {
    Set<String> owners = cacheKeys.stepDigests.reads.constantOwners;
    if (owners.size() != place.constantOwners().size()) {
      place =
          new CacheAction.Place(
              place.folder(), place.identity(), place.mostBytes(), List.copyOf(owners));
    }
    return place;
  }
}
