package dev.goose.internal.cache;

import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out the keys of a run's calls, step by step as the values that they rest on are seen. */
final class CacheKeys {
  final CallKeys cells = new CallKeys();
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
        if (!cells.has(step)) {
          key(step);
        }
        if (!isSettled(step)) {
          next.add(step);
        }
      }
    }
    return next;
  }

  /** Takes one of an observed step's values. A cell that failed has none, and stays in doubt. */
  void observe(Port port, List<Object> keys, @Nullable Object value) {
    Step step = port.step();
    CallKey cell = Objects.requireNonNull(cells.of(step).get(keys));
    @Nullable String[] values = Objects.requireNonNull(cell.values);
    if (value instanceof Keys axis) {
      List<Map.Entry<@Nullable Object, @Nullable String>> digests = new ArrayList<>(axis.size());
      for (Object key : axis.asList()) {
        String digest = fingerprint(step, cell, "a key in '" + collection(step) + "'", key);
        digests.add(new AbstractMap.SimpleEntry<>(key, digest));
      }
      if (axis.isArbitrary()) {
        // The order that chance gave them in this JVM is no part of a gather's key.
        digests.sort(Comparator.comparing(entry -> String.valueOf(entry.getValue())));
      }
      cell.axis = new LinkedHashMap<>();
      Hasher all = new Hasher();
      for (Map.Entry<@Nullable Object, @Nullable String> entry : digests) {
        cell.axis.put(entry.getKey(), entry.getValue());
        all.add(String.valueOf(entry.getValue()));
      }
      values[0] = cell.axis.containsValue(null) ? null : all.finish();
    } else {
      values[step.writes().indexOf(port)] = fingerprint(step, cell, "'" + port + "'", value);
    }
    noteFiles(step);
  }

  /** Notes that all a step's values have been observed, which are all that its readers see. */
  void settle(Step step) {
    observed.set(step.index());
    boolean takesKeys = step.operation() instanceof Operation.TakeKeys;
    String change =
        (takesKeys ? "the keys of '" + collection(step) + "'" : "the result of '" + step + "'")
            + (named.containsKey(step) ? " or their files" : "")
            + " changed";
    Map<CallKey, String> digests = new LinkedHashMap<>();
    cells
        .of(step)
        .forEach(
            (keys, cell) ->
                digests.put(cell, Hasher.of(placeOf(step, keys), Arrays.toString(cell.values))));
    Predicate<String> isNew = changes.noteEach(change, digests.values().stream());
    Predicate<String> isNewKey =
        changes.noteEach(
            "a key of " + step,
            digests.keySet().stream()
                .flatMap(cell -> cell.axis.values().stream())
                .filter(Objects::nonNull));
    String unsteady = unsteadyChange(step);
    boolean turnedUnsteady = changes.differs(unsteady, "" + isUnsteady(step));
    digests.forEach(
        (cell, digest) -> {
          cell.isNewKey = isNewKey;
          cell.causeForReaders = turnedUnsteady ? unsteady : isNew.test(digest) ? change : null;
        });
  }

  /** Returns how a worker is to record the value of a cell, unless its readers rest on that. */
  CacheAction.@Nullable Version versionOf(Step step, CallKey cell) {
    Versions own = versions.get(step);
    return own == null || own.isUnsteady() || cell.key == null ? null : own.order(cell.key);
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
      if (cells.has(step)
          && (own
              || StepRoles.sources(step).stream().anyMatch(source -> steps.get(source.index())))) {
        steps.set(step.index());
        cells.of(step).values().forEach(cell -> cell.withdraw(own));
      }
    }
    return steps;
  }

  private boolean isSettled(Step step) {
    return cells.has(step) && (observed.get(step.index()) || !roles.isObserved(step));
  }

  private void key(Step step) {
    Map<List<Object>, CallKey> made = cells.create(step);
    Set<Class<?>> given = new LinkedHashSet<>();
    StepRoles.sources(step).forEach(source -> given.addAll(classes.getOrDefault(source, Set.of())));
    try {
      StepDigests.StepDigest digest = stepDigests.of(step, given);
      classes.put(step, digest.classes());
      String own = digest.digest();
      String doubt = digest.doubt();
      if (doubt != null) {
        roles.markUnsure(step);
        made.values().forEach(cell -> cell.doubt = doubt);
      } else {
        made.forEach((keys, cell) -> key(step, own, keys, cell));
        addVersions(step, own);
      }
      if (roles.paths(step) != PathTypes.NONE) {
        addWitnesses(step, new DiscoveredFiles(store, own), made.values());
      }
    } catch (UnsureException e) {
      made.values()
          .forEach(
              cell -> {
                cell.key = null;
                cell.doubt = "'" + step + "' has no fingerprint: " + e.reason();
              });
    }
    boolean observes = roles.isObserved(step);
    for (CallKey cell : made.values()) {
      cell.cause = changes.of(step) == null ? cell.cause : changes.of(step);
      cell.causeForReaders = cell.cause;
      if (observes) {
        cell.values = new String[step.writes().size()];
        cell.doubt = cell.key == null ? cell.doubt : "'" + step + "' failed";
      }
    }
    if (observes) {
      classes.put(step, new LinkedHashSet<>()); // Its values will show their classes.
    }
    noteFiles(step);
  }

  private void addVersions(Step step, String own) {
    if (step.operation() instanceof Operation.Call call
        && !call.effect()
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

  /** Returns what stands for a cell's keys in any run. */
  private String placeOf(Step step, List<Object> keys) {
    StringBuilder place = new StringBuilder();
    for (int i = 0; i < keys.size(); i++) {
      place.append(cells.read(step, keys, step.order().get(i).keys()).axis.get(keys.get(i)));
    }
    return place.toString();
  }

  private void addWitnesses(Step step, DiscoveredFiles witnesses, Collection<CallKey> made) {
    Hasher all = new Hasher();
    for (CallKey cell : made) {
      String key = cell.key;
      if (key != null) {
        cell.watch = witnesses.watch(key);
        cell.key = witnesses.keyHere(key);
        try {
          cell.files = roles.isObserved(step) ? "" : witnesses.digest(key, files);
          if (!cell.files.isEmpty()) {
            all.add(cell.files);
          }
        } catch (UnsureException e) {
          cell.files = null;
          cell.doubt = "the result of '" + step + "' has no fingerprint: " + e.reason();
        }
      }
    }
    changes.note(step, "a file that the result of '" + step + "' names changed", all.finish());
  }

  private void key(Step step, String own, List<Object> keys, CallKey cell) {

    try {
      Hasher hasher = new Hasher().add(own);
      for (int i = 0; i < keys.size(); i++) {
        CallKey axis = cells.read(step, keys, step.order().get(i).keys());
        String key = axis.axis.get(keys.get(i));
        if (key == null) {
          throw new UnsureException(axis.doubt);
        }
        hasher.add(key);
        cell.cause =
            cell.cause == null && axis.isNewKey.test(key) ? axis.causeForReaders : cell.cause;
      }
      boolean waits = step.operation().equals(Operation.BuiltIn.DONE);
      for (int i = 0; i < step.reads().size(); i++) {
        Port port = step.reads().get(i);
        for (CallKey source : cells.readAll(step, keys, i)) {
          if (waits && source.key == null) {
            // A task is waited for because of what it does, which its value does not show.
            throw new UnsureException(source.doubt);
          }
          hasher.add(source.digest(port.step().writes().indexOf(port)));
          cell.cause = cell.cause == null ? source.causeForReaders : cell.cause;
          if (waits) {
            hasher.add(String.valueOf(source.key));
          }
        }
      }
      cell.key = hasher.finish();
    } catch (UnsureException e) {
      cell.doubt = e.reason();
    }
  }

  private @Nullable String fingerprint(
      Step step, CallKey cell, String what, @Nullable Object value) {
    try {
      return ValueFingerprint.of(value, code, files, Objects.requireNonNull(classes.get(step)));
    } catch (UnsureException e) {
      cell.doubt = what + " has no fingerprint: " + e.reason();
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
