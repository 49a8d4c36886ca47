package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.DiscoveredFiles;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.cache.Versions;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.Axis;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the keys of one step's calls. A call's key rests only on the calls upstream of it, so it is
 * the same whether or not the step's other calls have theirs yet.
 */
final class StepKeys {
  private final Step step;
  private final CacheStore store;
  private final FileFingerprints files;
  private final StepRoles roles;
  private final StepDigests stepDigests;

  /** By the classes of which a call's arguments may hold instances. */
  private final Map<Set<Class<?>>, StepDigests.StepDigest> digests = new HashMap<>();

  private StepDigests.@Nullable Identity identity;
  private @Nullable Versions versions;
  private @Nullable DiscoveredFiles discovered;

  StepKeys(
      Step step,
      CacheStore store,
      FileFingerprints files,
      StepRoles roles,
      StepDigests stepDigests) {
    this.step = step;
    this.store = store;
    this.files = files;
    this.roles = roles;
    this.stepDigests = stepDigests;
  }

  /**
   * Finds whether the step must be observed, as far as can be told with no call's arguments. This
   * also reads the static fields that its keys will rest on, before a task can change them.
   */
  void findRole() {
    var unused = digest(Set.of());
  }

  /** Returns what the keys so far have been made from. */
  Collection<StepDigests.StepDigest> digests() {
    return digests.values();
  }

  /** Returns what stands for the step's own code, or nothing if that has no fingerprint. */
  String identity() {
    return identity == null ? "" : identity.digest();
  }

  /** Gives a call its key, or a doubt. A source that was to be observed and is not has failed. */
  void key(CallKey call) {
    CallKeys.forEachSource(call, source -> call.classes = union(call.classes, source.classes));

    StepDigests.StepDigest common = digests.computeIfAbsent(call.classes, this::digest);
    call.classes = common.classes();
    call.keyed = true;
    try {
      call.key = keyOf(call, common);
    } catch (UnsureException e) {
      call.doubt = e.reason();
      if (step.operation() instanceof Operation.Loop) {
        roles.markUnsure(step); // Nothing inside it can be observed, but its result can.
      }
    }
  }

  /** Settles what the readers of a call that has been keyed are to rest on. */
  void prepareForReaders(CallKey call) {
    boolean observed = roles.isObserved(step) && !call.skipped;
    String key = call.key;
    if (key != null && discovered != null) {
      // Any call of a family may be the one that a placeholder's reader reads, so they share notes.
      boolean family = roles.placeholders.isFamily(step);
      String noted = family ? identity() : key;
      call.watch = discovered.watch(noted);
      call.key = family ? Hasher.of(key, discovered.keyHere(noted)) : discovered.keyHere(key);
      try {
        call.files = observed ? "" : discovered.digest(noted, files);
      } catch (UnsureException e) {
        call.files = null;
        call.doubt = "the result of '" + step + "' has no fingerprint: " + e.reason();
      }
    }
    if (key != null && !call.skipped && roles.leavesReadersInDoubt(step)) {
      call.files = null;
      call.doubt =
          "'%s' may give another result, which cannot be checked within a loop or a carried state"
              .formatted(step);
    }
    for (int i = 0; call.hasPlaceholders && key != null && i < call.keyDigests.length; i++) {
      call.keyDigests[i] = key + i;
    }
    if (observed) {
      call.values = new String[step.writes().size()];
      call.classes = Set.of(); // Its values will show their classes.
      call.doubt = key == null ? call.doubt : "'" + step + "' failed";
    }
  }

  /** Returns the digest of the files that results were seen to name, if their type allows any. */
  @Nullable String discoveredFiles(List<CallKey> calls) {
    if (discovered == null) {
      return null;
    }
    Hasher all = new Hasher();
    for (CallKey call : calls) {
      if (call.files != null && !call.files.isEmpty()) {
        all.add(call.files);
      }
    }
    return all.finish();
  }

  /** Returns how a worker is to record the value of a call, unless its readers rest on that. */
  CacheAction.@Nullable Version versionOf(CallKey call) {
    String key = call.key;
    if (versions == null || versions.isUnsteady() || key == null) {
      return null;
    } else if (step.shape() != Step.Shape.BRANCH || roles.placeholders.isFamily(step)) {
      return versions.versionFor(key);
    }
    // A branch's key rests on the leaf in its own cell, but its value on all those below it.
    Port leaves = step.reads().get(0);
    int write = leaves.step().writes().indexOf(leaves);
    Hasher below = Hasher.checksum().add(key);
    try {
      CallKeys.leavesOf(step, call).forEach(leaf -> below.add(leaf.digest(write)));
    } catch (UnsureException e) {
      return null; // The fold's readers are in doubt too, and so store nothing.
    }
    return versions.versionFor(below.finish());
  }

  /** Returns whether checksums of the step's values are kept. */
  boolean hasVersions() {
    return versions != null;
  }

  boolean isUnsteady() {
    return versions != null && versions.isUnsteady();
  }

  /** Reads what workers have recorded of the step, and returns whether it has two versions now. */
  boolean provesUnsteady() {
    Objects.requireNonNull(versions).readMore();
    return isUnsteady();
  }

  private StepDigests.StepDigest digest(Set<Class<?>> given) {
    try {
      if (identity == null) {
        identity = stepDigests.identityOf(step);
      }
      StepDigests.StepDigest digest = stepDigests.of(step, identity, given);
      if (digest.doubt() == null) {
        readNotes(identity.digest());
      }
      if (digest.doubt() != null || isUnsteady()) {
        roles.markUnsure(step);
      }
      return digest;
    } catch (UnsureException e) {
      return StepDigests.StepDigest.inDoubt("'" + step + "' has no fingerprint: " + e.reason());
    } catch (ConcurrentModificationException e) {
      return StepDigests.StepDigest.inDoubt("a static field that '" + step + "' reads is changing");
    }
  }

  private void readNotes(String name) {
    if (versions == null
        && step.operation() instanceof Operation.Call task
        && !task.effect()
        && !StepRoles.expires(step)) {
      versions = new Versions(store, name);
    }
    if (discovered == null && roles.paths(step) != PathTypes.NONE) {
      discovered = new DiscoveredFiles(store, name);
    }
  }

  private String keyOf(CallKey call, StepDigests.StepDigest common) {
    Hasher hasher = new Hasher();
    for (Port condition : step.conditions()) {
      CallKey test = CallKeys.source(call, condition);
      hasher.add(test.digest(0));
      if (test.isFalse) {
        call.skipped = true;
        return hasher.finish();
      }
    }
    if (common.doubt() != null) {
      throw new UnsureException(common.doubt());
    }
    hasher.add(common.digest());
    for (Axis over : step.order()) {
      String key = CallKeys.keyDigest(call, over);
      if (key == null) {
        throw new UnsureException(CallKeys.source(call, over.keys()).doubt);
      }
      hasher.add(key);
    }
    boolean waits = step.operation().equals(Operation.BuiltIn.DONE);
    for (int i = 0; i < step.inputs().size(); i++) {
      Port port = step.reads().get(i);
      for (CallKey source : CallKeys.sources(call, i)) {
        if (waits && source.key == null) {
          // A task is waited for because of what it does, which its value does not show.
          throw new UnsureException(source.doubt);
        }
        hasher.add(source.digest(port.step().writes().indexOf(port)));
        if (waits) {
          hasher.add(String.valueOf(source.key));
        }
      }
    }
    return hasher.finish();
  }

  /** Makes no new set where it can help it, since most calls of a step are given the same. */
  private static Set<Class<?>> union(Set<Class<?>> some, Set<Class<?>> others) {
    if (some.isEmpty()) {
      return others;
    } else if (some.containsAll(others)) {
      return some;
    }
    Set<Class<?>> all = new LinkedHashSet<>(some);
    all.addAll(others);
    return all;
  }
}
