package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheFailedException;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.FirstOrders;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Component;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of the cache, for one run. It says which values must be seen before more keys
 * can be known, and for each pass, which calls are to be loaded, run or skipped.
 *
 * <p>Each pass takes {@link #toObserve}, {@link #decide} and {@link #begin}; then, if it completes,
 * {@link #checkKeys}, {@link #observe} and {@link #settle}; and lastly {@link #conclude}.
 */
public final class CachePlanner {
  static final String FILE_WRITTEN = "a file that it depends on was written during its run";
  private static final String SETTING_CHANGED =
      "a task upstream changed a static field or a setting that it reads";

  /**
   * Where the cache is, and how much it may hold.
   *
   * @param mostBytes on disk
   * @param mostHeldBytes of one observed step's values, until all their keys are known
   */
  public record Options(Path folder, long mostBytes, long mostHeldBytes) {}

  private final Program program;
  private final Guards guards;
  private final Options options;
  private final CacheStore store;
  private final CacheKeys cacheKeys;
  private final PassWrites writes;
  private final CallLookups lookups;
  private final StreamingChoice streaming;
  private final boolean usable;

  /** Whether streaming has been found not to suit this request. */
  private boolean holdsAll;

  private boolean filesMayHaveChanged;
  private @Nullable CallCull plan;
  private @Nullable LateDecisions decisions;

  /**
   * Opens the store. If it cannot be used, that costs a warning, and every call runs.
   *
   * @param guards those of every request that it is to answer
   * @param constants the inputs and overrides, in which sets are given their {@link FirstOrders}
   * @param outputs the ports that the run is for
   * @param earlier that of the attempt at this request which had to start again, if one did
   * @param distrust why the request must run without the cache, if it must
   */
  public CachePlanner(
      Program program,
      Guards guards,
      List<@Nullable Object> constants,
      Options options,
      BitSet outputs,
      @Nullable CachePlanner earlier,
      @Nullable String distrust) {
    this.program = program;
    this.guards = guards;
    this.options = options;
    store = new CacheStore(options.folder());
    String identity = "";
    String reason = distrust;
    try {
      if (distrust == null) {
        store.open();
        identity = store.identity();
        PendingWrites.enforce(store);
        FirstOrders firstOrders = new FirstOrders(store);
        for (int i = 0; i < constants.size(); i++) {
          constants.set(i, firstOrders.apply(constants.get(i)));
        }
      }
    } catch (IOException e) {
      reason = e.toString();
    }
    String fault = reason == null ? null : "the cache cannot be used: " + reason;
    usable = fault == null;
    if (!usable) {
      CacheStore.LOG.log(System.Logger.Level.WARNING, "Every task will run, since " + fault);
    }
    cacheKeys =
        new CacheKeys(
            program,
            guards,
            constants,
            store,
            new InputChanges(
                store, program, outputs, earlier == null ? null : earlier.cacheKeys.changes));
    writes = new PassWrites(store, cacheKeys);
    var place =
        new CacheAction.Place(
            options.folder().toString(), identity, options.mostBytes(), List.of());
    lookups = new CallLookups(store, place, cacheKeys, writes, fault);
    streaming = new StreamingChoice(store, program, options.mostHeldBytes());
    holdsAll = earlier != null && earlier.holdsAll;
  }

  /**
   * Returns the ports for an early pass to compute; none once some wanted ports can be computed
   * without one. Values stream only when nothing is left to observe that could be held instead.
   */
  public BitSet toObserve(BitSet wanted, BitSet held) {
    if (!usable) {
      return new BitSet();
    }
    lookAgain();
    BitSet steps = Cull.of(program, wanted, new BitSet(), guards::reads).steps();
    List<Step> next = cacheKeys.advance(steps, !holdsAll);
    List<Step> toHold = next.stream().filter(step -> !streams(step)).toList();
    if (!toHold.isEmpty() || next.isEmpty()) {
      return portsOf(toHold);
    }
    List<Step> awaited = cacheKeys.stream(next, steps);
    BitSet ports = portsOf(awaited);
    if (!awaited.isEmpty()) {
      ports.or(lastOfStreams(wanted, held, awaited));
    }
    return ports;
  }

  /** Returns whether keys rest on the values of a step, and those have all been seen. */
  public boolean hasObserved(Step step) {
    return cacheKeys.hasBeenObserved(step);
  }

  /** Works back from the wanted ports, call by call, stopping at held ports and at hits. */
  public CachedSteps decide(BitSet wanted, BitSet held) {
    lookups.startPass();
    plan = new CallCull(program, guards, cacheKeys, lookups, wanted, held);
    return plan.cachedSteps;
  }

  /**
   * Starts the pass that was last decided.
   *
   * @param kept the ports that later passes will read
   */
  public CacheActions begin(BitSet kept) {
    filesMayHaveChanged = true;
    writes.begin();
    List<Port> ports = kept.stream().mapToObj(program.ports()::get).toList();
    decisions = new LateDecisions(cacheKeys, lookups, writes, Objects.requireNonNull(plan), ports);
    return decisions;
  }

  /**
   * Checks, before a completed pass's values are used, that its hits were rightly found. Another
   * run may meanwhile have recorded other versions of the values that they were made from, and an
   * observed task may have changed what a late key rests on.
   *
   * @throws CacheFailedException if they may not have been
   */
  public void checkKeys() {
    Objects.requireNonNull(decisions).end();
    cacheKeys.keyTheRest();
    if (discardIfSettingsChanged() && lookups.hasLateHits()) {
      throw new CacheFailedException(CacheFailedException.Kind.FAULT, SETTING_CHANGED);
    } else if (lookups.hasLateHits() && haveFilesOfLateHitsChanged()) {
      holdsAll = true;
      throw new CacheFailedException(
          CacheFailedException.Kind.FAULT, "a file changed while hits that rest on it were found");
    }
    try {
      if (lookups.recorded.stream().map(cacheKeys::of).anyMatch(StepKeys::provesUnsteady)) {
        throw new CacheFailedException(
            CacheFailedException.Kind.VALUE_DIFFERS, "a task gave two values for one key");
      }
    } catch (UnsureException e) {
      throw new CacheFailedException(e);
    } finally {
      lookups.recorded.clear();
    }
  }

  /** Withdraws the keys that were made from files that have changed since, and their results. */
  public void lookAgain() {
    if (filesMayHaveChanged) {
      withdrawOvertaken();
    }
  }

  /**
   * Returns whether the driver must be shown a port's values. Runners observe those of tasks, but
   * not those of most of GOOSE's own steps.
   */
  public boolean needsToSee(Port port) {
    return isUnobserved(port.step()) && !StepRoles.isObservedByRunner(port.step());
  }

  /** Takes the value of such a port for some keys. One that failed is left out. */
  public void observe(Port port, List<Object> keys, @Nullable Object value) {
    cacheKeys.observe(port, keys, value);
  }

  /** Notes that all the values which the pass was to observe have been. */
  public void settle() {
    passSteps().stream()
        .filter(step -> isUnobserved(step) && !cacheKeys.isLate(step))
        .forEach(cacheKeys::settle);
    cacheKeys.settleLateSteps(true);
  }

  /** Drops what the pass has stored since some time, which may rest on a value that was changed. */
  public void discardSince(Instant time) {
    Objects.requireNonNull(decisions).end();
    writes.discardSince(time, "a task changed its argument during its run");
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
          if (lookups.hasFindings(step)) {
            warnings.add(
                "'%s' runs every time, though it has cache = true: %s. To cache it, %s, or say with expires how long its result holds."
                    .formatted(step, unknown.what(), unknown.remedy()));
          }
        });
    return warnings;
  }

  /** Ends a pass, however it went. */
  public void conclude() {
    Objects.requireNonNull(decisions).end();
    discardIfSettingsChanged();
    cacheKeys.settleLateSteps(false);
    boolean stored = !writes.isEmpty();
    if (stored) {
      lookAgain();
    }
    writes.end();
    if (stored) {
      store.trim(options.mostBytes());
    }
    filesMayHaveChanged = true;
    cacheKeys.changes.save();
    passSteps().stream()
        .filter(this::mayStream)
        .forEach(step -> streaming.noteSizes(step, cacheKeys.calls.of(step)));
    streaming.save();
  }

  /** Returns, for each cached step that was needed, words such as "2 hits, 1 miss: it expired". */
  public Map<Step, String> findings() {
    return lookups.findings();
  }

  private boolean isUnobserved(Step step) {
    return cacheKeys.calls.has(step) && cacheKeys.roles.isObserved(step) && !hasObserved(step);
  }

  private boolean mayStream(Step step) {
    return cacheKeys.calls.has(step)
        && StepRoles.isObservedByRunner(step)
        && !step.space().isRoot()
        && cacheKeys.roles.isObserved(step);
  }

  private boolean streams(Step step) {
    if (cacheKeys.roles.isOnCycle(step)) {
      return cacheKeys.isUnkeyed(step);
    }
    // A family's keys rest on all that any of its calls reads, which must be known before the
    // first.
    return !holdsAll
        && cacheKeys.roles.placeholders.isEmpty()
        && mayStream(step)
        && streaming.streams(step, cacheKeys.of(step).identity(), cacheKeys.calls.of(step).size());
  }

  private List<Step> passSteps() {
    return Objects.requireNonNull(plan).steps.stream().mapToObj(program.steps()::get).toList();
  }

  /**
   * Returns the last ports that can be computed from streamed values before some steps have been
   * observed. An early pass computes them too, or it would have to hold those values for later.
   */
  private BitSet lastOfStreams(BitSet wanted, BitSet held, List<Step> awaited) {
    BitSet blocked = new BitSet();
    BitSet downstream = new BitSet();
    BitSet computable = new BitSet();
    BitSet needed = Cull.of(program, wanted, held, guards::reads).steps();
    for (Component component : cacheKeys.roles.components()) {
      List<Step> sources = cacheKeys.roles.sources(component);
      boolean waits =
          sources.stream()
              .anyMatch(source -> blocked.get(source.index()) || awaited.contains(source));
      boolean follows = sources.stream().anyMatch(source -> downstream.get(source.index()));
      for (Step step : component.steps()) {
        if (needed.get(step.index())) {
          blocked.set(step.index(), waits);
          downstream.set(step.index(), follows || cacheKeys.isLate(step));
          if (!waits && downstream.get(step.index()) && !step.space().isInLoop()) {
            step.writes().forEach(port -> computable.set(port.index()));
          }
        }
      }
    }

    BitSet atHand = (BitSet) held.clone();
    atHand.or(computable);
    computable.and(Cull.of(program, wanted, atHand, guards::reads).reused());
    return computable;
  }

  /** An observed task may have written one, which a key that was made after it would show. */
  private boolean haveFilesOfLateHitsChanged() {
    BitSet overtaken = withdrawOvertaken();
    return cacheKeys.lateSteps().stream().anyMatch(step -> overtaken.get(step.index()))
        || !cacheKeys.areUnchanged(lookups.namedByLateHits);
  }

  private BitSet withdrawOvertaken() {
    // A task may have read a file's new content, and been stored under the key of the old.
    BitSet overtaken = cacheKeys.withdrawOvertaken();
    writes.discard(
        step -> overtaken.get(step.index()),
        FILE_WRITTEN,
        "a file that they depend on was written during the run");
    filesMayHaveChanged = false;
    return overtaken;
  }

  /** Returns whether late keys prove untrue, in which case their values will not stream again. */
  private boolean discardIfSettingsChanged() {
    if (holdsAll || cacheKeys.lateSteps().isEmpty()) {
      return false;
    }
    holdsAll = SettingsCheck.findsChange(cacheKeys);
    if (holdsAll) {
      writes.discard(cacheKeys::isLate, SETTING_CHANGED, SETTING_CHANGED);
      cacheKeys.lateSteps().stream()
          .filter(this::mayStream)
          .forEach(step -> streaming.alwaysHold(step, cacheKeys.of(step).identity()));
      for (Step step : cacheKeys.lateSteps()) {
        cacheKeys.calls.of(step).forEach(call -> call.forgetKey(SETTING_CHANGED));
      }
    }
    return holdsAll;
  }

  private static BitSet portsOf(List<Step> steps) {
    BitSet ports = new BitSet();
    steps.forEach(step -> step.writes().forEach(port -> ports.set(port.index())));
    return ports;
  }
}
