package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.DiscoveredFiles;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.cache.Versions;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out the keys of a run's calls, step by step as the values that they rest on are seen. */
final class CacheKeys {
  final CallKeys calls;
  final StepRoles roles;
  final InputChanges changes;
  final StepDigests stepDigests;
  private final Program program;
  private final CacheStore store;
  private final FileFingerprints files;
  private final CodeFingerprints code;
  private final BitSet observed = new BitSet();
  private final Map<Step, Versions> versions = new HashMap<>();

  /** The user's classes of which each step's values may hold instances. */
  private final Map<Step, Set<Class<?>>> classes = new HashMap<>();

  /** The files that each step's digests were made from. */
  private final Map<Step, Map<Path, FileFingerprints.State>> named = new HashMap<>();

  CacheKeys(
      Program program, List<@Nullable Object> constants, CacheStore store, InputChanges changes) {
    this.program = program;
    this.store = store;
    calls = new CallKeys(program);
    files = new FileFingerprints(store);
    code = new CodeFingerprints(program, files);
    roles = new StepRoles(program, code);
    this.changes = changes;
    stepDigests = new StepDigests(constants, store, files, code, roles, changes);
  }

  /** Gives keys to those of some steps that can have them, and returns the ones to observe next. */
  List<Step> advance(BitSet steps) {
    List<Step> next = new ArrayList<>();
    stepDigests.reads.forget();
    for (int i = steps.nextSetBit(0); i >= 0; i = steps.nextSetBit(i + 1)) {
      Step step = program.steps().get(i);
      if (roles.isKeyed(step) && StepRoles.sources(step).stream().allMatch(this::isSettled)) {
        if (!calls.has(step)) {
          key(step);
        }
        if (!isSettled(step)) {
          next.add(step);
        }
      }
    }
    return next;
  }

  /** Takes one of an observed step's values. A call that failed has none, and stays in doubt. */
  void observe(Port port, List<Object> keys, @Nullable Object value) {
    Step step = port.step();
    CallKey call = Objects.requireNonNull(calls.find(step, keys));
    @Nullable String[] values = Objects.requireNonNull(call.values);
    if (value instanceof Keys axis) {
      observeKeys(step, call, axis);
      Hasher all = new Hasher();
      Arrays.stream(call.keyDigests).forEach(digest -> all.add(String.valueOf(digest)));
      values[0] = Arrays.asList(call.keyDigests).contains(null) ? null : all.finish();
    } else {
      values[step.writes().indexOf(port)] = fingerprint(step, call, "'" + port + "'", value);
    }
    noteFiles(step);
  }

  private void observeKeys(Step step, CallKey call, Keys axis) {
    String what = "a key in '" + collection(step) + "'";
    @Nullable String[] digests = new String[axis.size()];
    Arrays.setAll(digests, position -> fingerprint(step, call, what, axis.get(position)));
    call.keys = axis;
    call.keyDigests = digests;
    if (axis.isArbitrary()) {
      // The order that chance gave them in this JVM is no part of a gather's key.
      List<Integer> sorted =
          IntStream.range(0, digests.length)
              .boxed()
              .sorted(Comparator.comparing(position -> String.valueOf(digests[position])))
              .toList();
      call.keys = Keys.of(collection(step), sorted.stream().map(axis::get).toList(), false);
      call.keyDigests = sorted.stream().map(position -> digests[position]).toArray(String[]::new);
    }
  }

  /** Notes that all a step's values have been observed, which are all that its readers see. */
  void settle(Step step) {
    observed.set(step.index());
    boolean takesKeys = step.operation() instanceof Operation.TakeKeys;
    String change =
        (takesKeys ? "the keys of '" + collection(step) + "'" : "the result of '" + step + "'")
            + (named.containsKey(step) ? " or their files" : "")
            + " changed";
    List<String> digests =
        calls.of(step).stream()
            .map(call -> Hasher.of(placeOf(step, call), Arrays.toString(call.values)))
            .toList();
    Predicate<String> isNew = changes.noteEach(change, digests.stream());
    Predicate<String> isNewKey =
        changes.noteEach(
            "a key of " + step,
            calls.of(step).stream()
                .flatMap(call -> Arrays.stream(call.keyDigests))
                .filter(Objects::nonNull));
    String unsteady = unsteadyChange(step);
    boolean turnedUnsteady = changes.differs(unsteady, "" + isUnsteady(step));
    for (CallKey call : calls.of(step)) {
      call.isNewKey = isNewKey;
      call.causeForReaders =
          turnedUnsteady ? unsteady : isNew.test(digests.get(call.index)) ? change : null;
    }
  }

  /** Returns how a worker is to record the value of a call, unless its readers rest on that. */
  CacheAction.@Nullable Version versionOf(Step step, CallKey call) {
    Versions own = versions.get(step);
    return own == null || own.isUnsteady() || call.key == null ? null : own.versionFor(call.key);
  }

  /** Reads what workers have recorded of a step, and returns whether it has two versions now. */
  boolean provesUnsteady(Step step) {
    Objects.requireNonNull(versions.get(step)).readMore();
    return isUnsteady(step);
  }

  /** Returns whether the files that a stored value names are as they were. */
  boolean areUnchanged(Map<Path, String> digests) {
    return digests.isEmpty()
        || digests.entrySet().stream()
            .allMatch(
                file ->
                    files.matches(file.getKey(), new FileFingerprints.State("", file.getValue())));
  }

  /** Returns every path that a key has been made from. */
  List<Path> namedFiles() {
    return named.values().stream().flatMap(own -> own.keySet().stream()).distinct().toList();
  }

  /** Puts in doubt the steps whose keys rest on files that have changed since, and returns them. */
  BitSet withdrawOvertaken() {
    files.forget();
    BitSet steps = new BitSet();
    for (Step step : program.steps()) {
      boolean own =
          named.getOrDefault(step, Map.of()).entrySet().stream()
              .anyMatch(file -> !files.matches(file.getKey(), file.getValue()));
      if (calls.has(step)
          && (own
              || StepRoles.sources(step).stream().anyMatch(source -> steps.get(source.index())))) {
        steps.set(step.index());
        calls.of(step).forEach(call -> call.withdraw(own));
      }
    }
    return steps;
  }

  private boolean isSettled(Step step) {
    return calls.has(step) && (observed.get(step.index()) || !roles.isObserved(step));
  }

  private void key(Step step) {
    List<CallKey> made = calls.create(step);
    Set<Class<?>> given = new LinkedHashSet<>();
    StepRoles.sources(step).forEach(source -> given.addAll(classes.getOrDefault(source, Set.of())));
    try {
      StepDigests.StepDigest digest = stepDigests.of(step, given);
      classes.put(step, digest.classes());
      String own = digest.digest();
      String doubt = digest.doubt();
      if (doubt != null) {
        roles.markUnsure(step);
        made.forEach(call -> call.doubt = doubt);
      } else {
        made.forEach(call -> key(step, own, call));
        addVersions(step, own);
      }
      if (roles.paths(step) != PathTypes.NONE) {
        addDiscoveredFiles(step, new DiscoveredFiles(store, own), made);
      }
    } catch (UnsureException e) {
      made.forEach(
          call -> {
            call.key = null;
            call.doubt = "'" + step + "' has no fingerprint: " + e.reason();
          });
    }
    boolean observes = roles.isObserved(step);
    String change = changes.of(step);
    for (CallKey call : made) {
      call.cause = change == null ? call.cause : change;
      call.causeForReaders = call.cause;
      if (observes) {
        call.values = new String[step.writes().size()];
        call.doubt = call.key == null ? call.doubt : "'" + step + "' failed";
      }
    }
    if (observes) {
      classes.put(step, new LinkedHashSet<>()); // Its values will show their classes.
    }
    noteFiles(step);
  }

  private void addVersions(Step step, String own) {
    if (step.operation() instanceof Operation.Call task
        && !task.effect()
        && !StepRoles.expires(step)) {
      versions.put(step, new Versions(store, own));
      if (isUnsteady(step)) {
        roles.markUnsure(step);
      } else {
        changes.differs(unsteadyChange(step), "false");
      }
    }
  }

  private boolean isUnsteady(Step step) {
    return versions.containsKey(step) && versions.get(step).isUnsteady();
  }

  private static String unsteadyChange(Step step) {
    return "'" + step + "' gave another value when it ran again";
  }

  /** Returns what stands for a call's keys in any run. */
  private static String placeOf(Step step, CallKey call) {
    StringBuilder place = new StringBuilder();
    step.order().forEach(axis -> place.append(CallKeys.keyDigest(call, axis)));
    return place.toString();
  }

  private void addDiscoveredFiles(Step step, DiscoveredFiles discovered, List<CallKey> made) {
    Hasher all = new Hasher();
    for (CallKey call : made) {
      String key = call.key;
      if (key != null) {
        call.watch = discovered.watch(key);
        call.key = discovered.keyHere(key);
        try {
          call.files = roles.isObserved(step) ? "" : discovered.digest(key, files);
          if (!call.files.isEmpty()) {
            all.add(call.files);
          }
        } catch (UnsureException e) {
          call.files = null;
          call.doubt = "the result of '" + step + "' has no fingerprint: " + e.reason();
        }
      }
    }
    changes.note(step, "a file that the result of '" + step + "' names changed", all.finish());
  }

  private static void key(Step step, String own, CallKey call) {

    try {
      Hasher hasher = new Hasher().add(own);
      for (Axis over : step.order()) {
        CallKey axis = CallKeys.source(call, over.keys());
        String key = CallKeys.keyDigest(call, over);
        if (key == null) {
          throw new UnsureException(axis.doubt);
        }
        hasher.add(key);
        call.cause =
            call.cause == null && axis.isNewKey.test(key) ? axis.causeForReaders : call.cause;
      }
      boolean waits = step.operation().equals(Operation.BuiltIn.DONE);
      for (int i = 0; i < step.reads().size(); i++) {
        Port port = step.reads().get(i);
        for (CallKey source : CallKeys.sources(step, call, i)) {
          if (waits && source.key == null) {
            // A task is waited for because of what it does, which its value does not show.
            throw new UnsureException(source.doubt);
          }
          hasher.add(source.digest(port.step().writes().indexOf(port)));
          call.cause = call.cause == null ? source.causeForReaders : call.cause;
          if (waits) {
            hasher.add(String.valueOf(source.key));
          }
        }
      }
      call.key = hasher.finish();
    } catch (UnsureException e) {
      call.doubt = e.reason();
    }
  }

  private @Nullable String fingerprint(
      Step step, CallKey call, String what, @Nullable Object value) {
    try {
      return ValueFingerprint.of(value, code, files, Objects.requireNonNull(classes.get(step)));
    } catch (UnsureException e) {
      call.doubt = what + " has no fingerprint: " + e.reason();
      return null;
    }
  }

  private void noteFiles(Step step) {
    var met = files.takeMet();
    if (!met.isEmpty()) {
      named.computeIfAbsent(step, unused -> new HashMap<>()).putAll(met);
    }
  }

  private static String collection(Step step) {
    return ((Operation.TakeKeys) step.operation()).collection();
  }
}
