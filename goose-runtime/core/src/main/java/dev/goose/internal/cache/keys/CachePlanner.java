package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheFailedException;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.EntryFile;
import dev.goose.internal.cache.FirstOrders;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.flow.Caching;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of the cache, for one run. It says which values must be seen before more keys
 * can be known, and for each pass, which calls are to be loaded, run or skipped.
 */
public final class CachePlanner {
  static final String FILE_WRITTEN = "a file that it depends on was written during its run";
  private static final String HIT = "hit";
  private static final CacheAction SKIP = new CacheAction.Skip();

  /**
   * Opening a small entry costs more than its bytes, so a pass holds so much instead of reading it
   * again.
   */
  private static final long MOST_BYTES_HELD = Runtime.getRuntime().maxMemory() / 50;

  private record Found(String words, CacheAction.@Nullable Load load) {}

  /**
   * What the cache makes of one pass.
   *
   * @param cachedSteps what that means for whole steps
   */
  public record Decision(CacheActions actions, CachedSteps cachedSteps) {}

  private final Program program;
  private CacheAction.Place place;
  private final CacheStore store;

  private final CacheKeys cacheKeys;

  /** For each cached step, what was first found for each call: a hit, or why there was none. */
  private final Map<Step, @Nullable String[]> findings = new LinkedHashMap<>();

  private final Map<Step, List<String>> toKeep = new HashMap<>();
  private final Set<Step> recorded = new HashSet<>();
  private @Nullable String fault;
  private boolean filesMayHaveChanged;
  private boolean keeps;
  private long bytesHeld;
  private @Nullable PendingWrites pendingWrites;

  /**
   * Opens the store. If it cannot be used, that costs a warning, and every call runs.
   *
   * @param constants the inputs and overrides, in which sets are given their {@link FirstOrders}
   * @param outputs the ports that the run is for
   * @param earlier that of the attempt at this request which had to start again, if one did
   * @param distrust why the request must run without the cache, if it must
   */
  public CachePlanner(
      Program program,
      List<@Nullable Object> constants,
      Path folder,
      long mostBytes,
      BitSet outputs,
      @Nullable CachePlanner earlier,
      @Nullable String distrust) {
    this.program = program;
    store = new CacheStore(folder);
    String identity = "";
    try {
      if (distrust == null) {
        store.open();
        identity = store.identity();
        PendingWrites.enforce(store);
        FirstOrders firstOrders = new FirstOrders(store);
        for (int i = 0; i < constants.size(); i++) {
          constants.set(i, firstOrders.apply(constants.get(i)));
        }
      } else {
        giveUp(distrust);
      }
    } catch (IOException e) {
      giveUp(e.toString());
    }
    place = new CacheAction.Place(folder.toString(), identity, mostBytes, List.of());
    cacheKeys =
        new CacheKeys(
            program,
            constants,
            store,
            new InputChanges(
                store, program, outputs, earlier == null ? null : earlier.cacheKeys.changes));
  }

  /** Returns the ports to compute and {@link #observe} next; none once some ports have keys. */
  public BitSet toObserve(BitSet wanted) {
    BitSet ports = new BitSet();
    if (fault != null) {
      return ports;
    }
    lookAgain();
    for (Step step : cacheKeys.advance(Cull.of(program, wanted, new BitSet()).steps())) {
      step.writes().forEach(port -> ports.set(port.index()));
    }
    return ports;
  }

  /** Withdraws the keys that were made from files that have changed since, and their results. */
  public void lookAgain() {
    if (filesMayHaveChanged) {
      // A task may have read a file's new content, and been stored under the key of the old.
      BitSet overtaken = cacheKeys.withdrawOvertaken();
      toKeep.forEach(
          (step, keys) -> {
            if (overtaken.get(step.index())) {
              keys.forEach(key -> store.discard(key, FILE_WRITTEN));
              CacheStore.LOG.log(
                  System.Logger.Level.WARNING,
                  "The results of '"
                      + step
                      + "' are not cached: a file that they depend on was written during the run");
            }
          });
      toKeep.clear();
      filesMayHaveChanged = false;
    }
  }

  /** Takes the value of a port for some keys. One that failed is left out. */
  public void observe(Port port, List<Object> keys, @Nullable Object value) {
    cacheKeys.observe(port, keys, value);
  }

  /** Notes that all the values of some ports have been observed. */
  public void settle(BitSet ports) {
    ports.stream()
        .mapToObj(port -> program.ports().get(port).step())
        .distinct()
        .forEach(cacheKeys::settle);
  }

  /** Works back from the wanted ports, call by call, stopping at held ports and at hits. */
  public Decision decide(BitSet wanted, BitSet held) {
    bytesHeld = 0;
    place =
        new CacheAction.Place(
            place.folder(),
            place.identity(),
            place.mostBytes(),
            List.copyOf(cacheKeys.stepDigests.reads.constantOwners));
    CallCull calls = new CallCull(held);
    wanted.stream().mapToObj(program.ports()::get).forEach(calls::demandAll);
    Cull unused = Cull.of(program, wanted, held, calls::decide);
    return new Decision(calls, calls.cachedSteps);
  }

  /** Starts the pass that was last decided. */
  public void begin() {
    filesMayHaveChanged = true;
    keeps = !toKeep.isEmpty();
    List<Path> files = keeps ? cacheKeys.namedFiles() : List.of();
    if (!files.isEmpty()) {
      try {
        pendingWrites =
            PendingWrites.make(
                store, toKeep.values().stream().flatMap(List::stream).toList(), files);
      } catch (IOException e) {
        // A store that cannot take this will take no result either.
        CacheStore.LOG.log(System.Logger.Level.WARNING, "Could not write in the cache: " + e);
      }
    }
  }

  /**
   * Checks, before a pass's values are used, that another run has not meanwhile recorded other
   * versions of them, from which the pass's hits may have been made.
   *
   * @throws CacheFailedException if one has
   */
  public void checkVersions() {
    try {
      if (recorded.stream().anyMatch(cacheKeys::provesUnsteady)) {
        throw new CacheFailedException(
            CacheFailedException.Kind.VALUE_DIFFERS, "a task gave two values for one key");
      }
    } catch (UnsureException e) {
      throw new CacheFailedException(e);
    } finally {
      recorded.clear();
    }
  }

  /** Drops what the pass has stored since some time, which may rest on a value that was changed. */
  public void discardSince(Instant time) {
    for (String key : toKeep.values().stream().flatMap(List::stream).toList()) {
      try {
        if (!EntryFile.peek(store.entry(key))
            .made()
            .isBefore(time.truncatedTo(ChronoUnit.MILLIS))) {
          store.discard(key, "a task changed its argument during its run");
        }
      } catch (IOException e) {
        // It was never stored.
      }
    }
  }

  /** Returns a digest of the settings and static fields that keys rest on, as they are now. */
  public String settingsNow() {
    return cacheKeys.stepDigests.reads.now();
  }

  /** Returns a warning for each cached task that had to run because of something that it reads. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    cacheKeys.stepDigests.unknowns.forEach(
        (step, unknown) -> {
          if (findings.containsKey(step)) {
            warnings.add(
                "'%s' runs every time, though it has cache = true: %s. To cache it, %s, or say with expires how long its result holds."
                    .formatted(step, unknown.what(), unknown.remedy()));
          }
        });
    return warnings;
  }

  /** Ends a pass, however it went. */
  public void conclude() {
    if (keeps) {
      lookAgain();
      if (pendingWrites != null) {
        pendingWrites.withdraw();
        pendingWrites = null;
      }
      store.trim(place.mostBytes());
    }
    filesMayHaveChanged = true;
    cacheKeys.changes.save();
  }

  /** Returns, for each cached step that was needed, words such as "2 hits, 1 miss: it expired". */
  public Map<Step, String> findings() {
    Map<Step, String> described = new HashMap<>();
    findings.forEach(
        (step, found) -> {
          List<String> misses =
              Arrays.stream(found).filter(why -> why != null && !why.equals(HIT)).toList();
          int hits = Collections.frequency(Arrays.asList(found), HIT);
          List<String> counts = new ArrayList<>();
          if (hits > 0) {
            counts.add(count(step, hits, HIT, "hits"));
          }
          if (!misses.isEmpty()) {
            String why =
                misses.stream().distinct().sorted().limit(3).collect(Collectors.joining("; "));
            counts.add(count(step, misses.size(), "miss", "misses") + ": " + why);
          }
          described.put(step, String.join(", ", counts));
        });
    return described;
  }

  private void giveUp(String reason) {
    fault = "the cache cannot be used: " + reason;
    CacheStore.LOG.log(System.Logger.Level.WARNING, "Every task will run, since " + fault);
  }

  private static String count(Step step, int count, String one, String many) {
    return step.order().isEmpty() ? one : count + " " + (count == 1 ? one : many);
  }

  /** Returns what to do about a call that is needed, or null if it is simply to run. */
  private @Nullable CacheAction consult(Step step, CallKey call) {
    Caching caching = step.policy().caching();
    if (!(step.operation() instanceof Operation.Call)) {
      return null;
    } else if (caching == null) {
      return cacheKeys.roles.isObserved(step)
          ? new CacheAction.Keep(place, null, null, null)
          : keep(step, call, null);
    }
    String key = call.key;
    Found found = key == null ? new Found(call.doubt, null) : lookUp(call, caching, key);
    @Nullable String[] words =
        findings.computeIfAbsent(step, unused -> new String[cacheKeys.calls.of(step).size()]);
    if (words[call.index] == null) {
      words[call.index] = found.words();
    }
    if (key == null || found.load() != null) {
      return found.load();
    }
    toKeep.computeIfAbsent(step, unused -> new ArrayList<>()).add(key);
    return keep(step, call, key);
  }

  private @Nullable CacheAction keep(Step step, CallKey call, @Nullable String key) {
    CacheAction.Version version = cacheKeys.versionOf(step, call);
    if (version != null) {
      recorded.add(step);
    }
    return key == null && call.watch == null && version == null
        ? null
        : new CacheAction.Keep(place, key, call.watch, version);
  }

  private Found lookUp(CallKey call, Caching caching, String key) {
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
      return new Found(HIT, new CacheAction.Load(place, key, whole));
    } catch (NoSuchFileException e) {
      String discarded = store.discards.reasonFor(key);
      String change = Objects.requireNonNullElse(call.cause, "not stored yet");
      return new Found(discarded == null ? change : discarded, null);
    } catch (IOException e) {
      return new Found("its entry is damaged", null);
    }
  }

  /** Refines a cull of steps to their calls: those that only hits would have read are skipped. */
  private final class CallCull implements CacheActions {
    final CachedSteps cachedSteps = new CachedSteps(new BitSet(), new BitSet());
    private final BitSet held;
    private final BitSet wholeSteps = new BitSet();
    private final Map<Step, BitSet> demanded = new HashMap<>();
    private final Map<Step, @Nullable CacheAction[]> actions = new HashMap<>();

    CallCull(BitSet held) {
      this.held = held;
    }

    @Override
    public @Nullable CacheAction of(Step step, List<Object> keys) {
      @Nullable CacheAction[] own = actions.get(step);
      CallKey call = own == null ? null : cacheKeys.calls.find(step, keys);
      return own == null || call == null ? null : own[call.index];
    }

    void demandAll(Port port) {
      if (!held.get(port.index())) {
        wholeSteps.set(port.step().index());
      }
    }

    /** Decides a step's calls, once all its readers' are decided, and returns what it reads. */
    List<Port> decide(Step step) {
      boolean cached = step.policy().caching() != null;
      if (!cacheKeys.calls.has(step)) {
        if (cached && fault != null) {
          findings.put(step, new String[] {fault});
        }
        step.reads().forEach(this::demandAll);
        return step.reads();
      }
      List<CallKey> calls = cacheKeys.calls.of(step);
      BitSet needed = demandedOf(step);
      needed.set(0, wholeSteps.get(step.index()) ? calls.size() : 0);
      @Nullable CacheAction[] own = new CacheAction[calls.size()];
      boolean runs = false;
      for (CallKey call : calls) {
        own[call.index] = needed.get(call.index) ? consult(step, call) : SKIP;
        if (needed.get(call.index) && !(own[call.index] instanceof CacheAction.Load)) {
          runs = true;
          demandSources(step, call);
        }
      }
      actions.put(step, own);
      cachedSteps.partial().set(step.index(), needed.cardinality() < calls.size());
      cachedSteps.loaded().set(step.index(), cached && !runs);
      return cachedSteps.reads(step);
    }

    private void demandSources(Step step, CallKey call) {
      for (int read = 0; read < step.reads().size(); read++) {
        Port port = step.reads().get(read);
        if (!held.get(port.index())) {
          BitSet sources = demandedOf(port.step());
          CallKeys.sources(step, call, read).forEach(source -> sources.set(source.index));
        }
      }
    }

    private BitSet demandedOf(Step step) {
      return demanded.computeIfAbsent(step, unused -> new BitSet());
    }
  }
}
