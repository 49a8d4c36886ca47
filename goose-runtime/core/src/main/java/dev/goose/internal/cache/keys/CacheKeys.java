package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.ContentDigest;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.Component;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Observation;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the keys of a run's calls as the values that they rest on are seen.
 *
 * <p>Most steps are keyed whole, between passes, and are <em>settled</em> once their readers can
 * be. A step is <em>late</em> for one pass if its values stream, or it lies downstream of one whose
 * values do. Its calls are keyed one by one during that pass, and it is settled afterwards.
 */
final class CacheKeys {
  final CallKeys calls;
  final StepRoles roles;
  final InputChanges changes;
  final StepDigests stepDigests;
  private final Program program;
  private final CacheStore store;
  private final FileFingerprints files;
  private final CodeFingerprints code;
  private final MissCauses causes;
  private final Map<Step, StepKeys> byStep = new HashMap<>();
  private final BitSet observed = new BitSet();
  private final BitSet late = new BitSet();

  /** The steps of cycles that are about to be made late, and so have calls that have no keys. */
  private final BitSet unkeyed = new BitSet();

  /** The files that each step's digests were made from. */
  private final Map<Step, Map<Path, FileFingerprints.State>> named = new HashMap<>();

  /** Those of them that {@link #takeNewFiles} has yet to return. */
  private final Set<Path> newFiles = new LinkedHashSet<>();

  CacheKeys(
      Program program,
      Guards guards,
      List<@Nullable Object> constants,
      CacheStore store,
      InputChanges changes) {
    this.program = program;
    this.store = store;
    calls = new CallKeys(program);
    files = new FileFingerprints(store);
    code = new CodeFingerprints(program, files);
    roles = new StepRoles(program, guards, code);
    this.changes = changes;
    causes = new MissCauses(changes);
    stepDigests = new StepDigests(constants, store, files, code, roles, changes);
  }

  /**
   * Gives keys to those of some steps that can have them, and returns the ones to observe next.
   *
   * @param mayStream whether a cycle that has an observed step can be left to be keyed as it runs
   */
  List<Step> advance(BitSet steps, boolean mayStream) {
    List<Step> next = new ArrayList<>();
    stepDigests.reads.forget();
    for (Component component : keyedOf(steps)) {
      if (roles.sources(component).stream().allMatch(this::isSettled)) {
        List<Step> members = component.steps();
        if (!calls.has(members.get(0))) {
          members.forEach(this::create);
          if (!component.isCycle()) {
            key(members.get(0));
          } else if (!findsObserved(members) || !mayStream) {
            keyCycle(members);
          } else {
            members.forEach(step -> unkeyed.set(step.index()));
          }
        }
        members.stream()
            .filter(step -> roles.isObserved(step) && !isSettled(step))
            .forEach(next::add);
      }
    }
    return next;
  }

  /**
   * Has the values of some observed steps stream, and makes late those of some others that rest on
   * them. Returns the late steps whose values the driver must see before their readers have keys.
   */
  List<Step> stream(List<Step> streamed, BitSet steps) {
    List<Step> next = new ArrayList<>();
    for (Component component : keyedOf(steps)) {
      List<Step> members = component.steps();
      if (members.stream().anyMatch(streamed::contains)) {
        members.forEach(step -> late.set(step.index()));
      } else if (!calls.has(members.get(0))
          && roles.sources(component).stream()
              .allMatch(
                  source -> isSettled(source) || (isLate(source) && !next.contains(source)))) {
        members.forEach(step -> late.set(step.index()));
        members.forEach(this::create);
        if (findsObserved(members)
            && !component.isCycle()
            && !StepRoles.isObservedByRunner(members.get(0))) {
          next.add(members.get(0));
        }
      }
    }
    return next;
  }

  StepKeys of(Step step) {
    return Objects.requireNonNull(byStep.get(step));
  }

  boolean isLate(Step step) {
    return late.get(step.index());
  }

  /** Returns whether a step is on a cycle that can be keyed only as it runs. */
  boolean isUnkeyed(Step step) {
    return unkeyed.get(step.index());
  }

  /** Returns the late steps, in order. */
  List<Step> lateSteps() {
    return late.isEmpty()
        ? List.of()
        : roles.components().stream()
            .flatMap(component -> component.steps().stream())
            .filter(this::isLate)
            .toList();
  }

  /** Returns whether all a step's values have been observed. */
  boolean hasBeenObserved(Step step) {
    return observed.get(step.index());
  }

  /** Gives a call of a late step its key, once all the calls upstream of it have ended. */
  void keyNow(CallKey call) {
    keyAfterSources(call, keyed -> {});
  }

  /** Returns one of the calls of a family, given its placeholder and all its keys. */
  CallKey memberOf(CallKey family, List<Object> keys) {
    Hasher own = new Hasher();
    try {
      for (int i = 0; i < keys.size(); i++) {
        if (roles.placeholders.standFor(family.step.order().get(i))) {
          own.add(ValueFingerprint.of(keys.get(i), code, files, new HashSet<>()));
        }
      }
      return family.member(own.finish());
    } catch (UnsureException e) {
      return family.member(null);
    } finally {
      noteFiles(family.step);
    }
  }

  /** Takes what a runner observed of a call. Its readers can have keys at once if it is late. */
  void report(Step step, CallKey call, Observation observation) {
    call.reported = true;
    call.bytes = observation.bytes();
    call.observation = observation;
    if (isLate(step)) {
      if (observation.writes().stream().anyMatch(value -> !value.paths().isEmpty())) {
        files.forget(); // The call may have just written them.
      }
      takeFingerprints(step, call);
    }
  }

  /** Takes a value of one of GOOSE's own steps. One that failed has none, and stays in doubt. */
  void observe(Port port, List<Object> keys, @Nullable Object value) {
    Step step = port.step();
    CallKey call = Objects.requireNonNull(calls.find(step, keys));
    @Nullable String[] values = call.values;
    if (values == null) {
      return; // It had its key before another call showed that the step must be observed.
    } else if (value instanceof Keys axis) {
      observeKeys(step, call, axis);
      Hasher all = new Hasher();
      Arrays.stream(call.keyDigests).forEach(digest -> all.add(String.valueOf(digest)));
      values[0] = Arrays.asList(call.keyDigests).contains(null) ? null : all.finish();
    } else {
      values[step.writes().indexOf(port)] =
          fingerprint(call, "'" + port + "'", ContentDigest.of(value, files));
    }
    noteFiles(step);
  }

  /** Notes that all a step's values have been observed, which are all that its readers see. */
  void settle(Step step) {
    calls.of(step).forEach(call -> takeFingerprints(step, call));
    observed.set(step.index());
    causes.traceValues(step, of(step), calls.of(step), named.containsKey(step));
  }

  /** Gives keys to the calls of late steps that nothing asked about, once their pass has ended. */
  void keyTheRest() {
    lateSteps().forEach(step -> calls.of(step).forEach(this::keyNow));
  }

  /**
   * Ends the lateness of every step.
   *
   * @param complete whether the pass was, so that a value which was not observed is a failure
   */
  void settleLateSteps(boolean complete) {
    for (Step step : lateSteps()) {
      causes.traceStep(step, of(step), calls.of(step));
      calls.of(step).forEach(causes::traceKey);
      if (complete && roles.isObserved(step)) {
        settle(step);
      }
    }
    unkeyed.andNot(late);
    late.clear();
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
    newFiles.clear();
    return named.values().stream().flatMap(own -> own.keySet().stream()).distinct().toList();
  }

  /** Returns the paths that keys have been made from since this or {@link #namedFiles} did. */
  List<Path> takeNewFiles() {
    List<Path> taken = List.copyOf(newFiles);
    newFiles.clear();
    return taken;
  }

  /** Puts in doubt the steps whose keys rest on files that have changed since, and returns them. */
  BitSet withdrawOvertaken() {
    files.forget();
    BitSet steps = new BitSet();
    for (Component component : roles.components()) {
      List<Step> members = component.steps();
      List<Step> own = members.stream().filter(this::namesChangedFile).toList();
      if (calls.has(members.get(0))
          && (!own.isEmpty()
              || roles.sources(component).stream().anyMatch(source -> steps.get(source.index())))) {
        for (Step step : members) {
          steps.set(step.index());
          calls.of(step).forEach(call -> call.withdraw(own.contains(step)));
        }
      }
    }
    return steps;
  }

  private boolean namesChangedFile(Step step) {
    return named.getOrDefault(step, Map.of()).entrySet().stream()
        .anyMatch(file -> !files.matches(file.getKey(), file.getValue()));
  }

  private List<Component> keyedOf(BitSet steps) {
    return roles.components().stream()
        .filter(
            component ->
                steps.get(component.steps().get(0).index())
                    && roles.isKeyed(component.steps().get(0)))
        .toList();
  }

  private boolean isSettled(Step step) {
    return calls.has(step)
        && !isLate(step)
        && !isUnkeyed(step)
        && (hasBeenObserved(step) || !roles.isObserved(step));
  }

  private void create(Step step) {
    byStep.put(step, new StepKeys(step, store, files, roles, stepDigests));
    int placeholders = roles.placeholders.countFor(step);
    for (CallKey call : calls.create(step)) {
      if (placeholders > 0) {
        call.hasPlaceholders = true;
        call.keyDigests = new String[placeholders];
      }
    }
  }

  /** Finds the roles of steps whose calls have no keys yet, and returns whether any is observed. */
  private boolean findsObserved(List<Step> steps) {
    for (Step step : steps) {
      of(step).findRole();
      noteFiles(step);
    }
    return steps.stream().anyMatch(roles::isObserved);
  }

  private void key(Step step) {
    List<CallKey> made = calls.of(step);
    StepKeys keys = of(step);
    if (made.isEmpty()) {
      keys.findRole();
    }
    made.forEach(keys::key);
    made.forEach(keys::prepareForReaders);
    causes.traceStep(step, keys, made);
    made.forEach(causes::traceKey);
    noteFiles(step);
  }

  private void keyCycle(List<Step> members) {
    List<CallKey> inOrder = new ArrayList<>();
    members.forEach(step -> calls.of(step).forEach(call -> keyAfterSources(call, inOrder::add)));
    members.forEach(step -> causes.traceStep(step, of(step), calls.of(step)));
    inOrder.forEach(causes::traceKey);
  }

  /** It keeps a stack of its own, since a carried value may rest on a million earlier keys. */
  private void keyAfterSources(CallKey last, Consumer<CallKey> onKeyed) {
    Deque<CallKey> pending = new ArrayDeque<>(List.of(last));
    while (!pending.isEmpty()) {
      CallKey call = pending.element();
      int before = pending.size();
      if (!call.keyed) {
        CallKeys.forEachSource(
            call,
            source -> {
              if (!source.keyed) {
                pending.push(source);
              }
            });
      }
      if (pending.size() == before && !pending.pop().keyed) {
        of(call.step).key(call);
        of(call.step).prepareForReaders(call);
        noteFiles(call.step);
        onKeyed.accept(call);
      }
    }
  }

  private void takeFingerprints(Step step, CallKey call) {
    Observation observation = call.observation;
    if (observation != null) {
      call.observation = null;
      @Nullable String[] values = Objects.requireNonNull(call.values);
      for (int write = 0; write < values.length; write++) {
        String what = "'" + step.writes().get(write) + "'";
        values[write] = fingerprint(call, what, observation.writes().get(write));
      }
      call.isFalse =
          step.operation() instanceof Operation.Condition
              && observation.writes().get(0).equals(ContentDigest.of(false, files));
      noteFiles(step);
    }
  }

  private void observeKeys(Step step, CallKey call, Keys axis) {
    String collection = ((Operation.TakeKeys) step.operation()).collection();
    String what = "a key in '" + collection + "'";
    @Nullable String[] digests = new String[axis.size()];
    Arrays.setAll(
        digests, position -> fingerprint(call, what, ContentDigest.of(axis.get(position), files)));
    call.keys = axis;
    call.keyDigests = digests;
    // What is carried from key to key does rest on their order.
    call.sorted =
        axis.isArbitrary()
            && program.carried().stream().noneMatch(each -> each.keys().step().equals(step));
    if (call.sorted) {
      // The order that chance gave them in this JVM is no part of a gather's key.
      List<Integer> sorted =
          IntStream.range(0, digests.length)
              .boxed()
              .sorted(Comparator.comparing(position -> String.valueOf(digests[position])))
              .toList();
      call.keys = Keys.of(collection, sorted.stream().map(axis::get).toList(), false);
      call.keyDigests = sorted.stream().map(position -> digests[position]).toArray(String[]::new);
    }
  }

  private @Nullable String fingerprint(CallKey call, String what, Observation.Content content) {
    if (call.classes.isEmpty() && !content.code().isEmpty()) {
      call.classes = new LinkedHashSet<>(); // Until now it shared the empty set.
    }
    try {
      return ValueFingerprint.complete(content, code, files, call.classes);
    } catch (UnsureException e) {
      call.doubt = what + " has no fingerprint: " + e.reason();
      return null;
    }
  }

  private void noteFiles(Step step) {
    var met = files.takeMet();
    if (!met.isEmpty()) {
      var own = named.computeIfAbsent(step, unused -> new HashMap<>());
      met.forEach(
          (path, state) -> {
            if (!isLate(step)) {
              own.put(path, state);
            } else if (own.putIfAbsent(path, state) == null) {
              // Results may already be stored under keys that rest on an earlier state.
              newFiles.add(path);
            }
          });
    }
  }
}
