package dev.goose.internal.cache.keys;

import dev.goose.flow.Body;
import dev.goose.internal.cache.CacheStore;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.Reads;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.flow.Caching;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Digests all that the keys of one step's calls have in common, and notes what has changed in it.
 */
final class StepDigests {
  /**
   * What a step is, whatever it is given and whatever it reads.
   *
   * @param classes those in its value, if it is an input
   */
  record Identity(String digest, Set<Class<?>> classes) {}

  /**
   * What is known of those calls of a step that are given the same classes.
   *
   * @param doubt why they can have no keys, if they cannot
   * @param classes the classes of which their values may hold instances
   */
  record StepDigest(
      String digest,
      @Nullable String doubt,
      Set<Class<?>> classes,
      ReadFingerprints.Settings settings) {
    static StepDigest inDoubt(String reason) {
      return new StepDigest("", reason, Set.of(), ReadFingerprints.Settings.NONE);
    }
  }

  final ReadFingerprints reads;

  /** The cached steps that read something which no key can show, and what that is. */
  final Map<Step, Reads.Unknown> unknowns = new LinkedHashMap<>();

  private final List<@Nullable Object> constants;
  private final CacheStore store;
  private final FileFingerprints files;
  private final CodeFingerprints code;
  private final StepRoles roles;
  private final InputChanges changes;

  StepDigests(
      List<@Nullable Object> constants,
      CacheStore store,
      FileFingerprints files,
      CodeFingerprints code,
      StepRoles roles,
      InputChanges changes) {
    this.constants = constants;
    this.store = store;
    this.files = files;
    this.code = code;
    this.roles = roles;
    this.changes = changes;
    reads = new ReadFingerprints(code, files);
  }

  /** Returns a step's identity, or throws {@link UnsureException}. */
  Identity identityOf(Step step) {
    Map<String, String> parts = new LinkedHashMap<>();
    Set<Class<?>> classes = new LinkedHashSet<>();
    Hasher hasher = new Hasher().add(step.name()).add(step.writes().toString());
    if (step.operation() instanceof Operation.Constant constant) {
      Object value = constants.get(constant.position());
      parts.put("input '" + step + "' changed", ValueFingerprint.of(value, code, files, classes));
    } else {
      parts.put("the code of '" + step + "' changed", roles.code(step).digest());
      parts.put(
          "the JDK or a dependency of '" + step + "' changed", roles.code(step).dependencies());
    }
    if (step.operation() instanceof Operation.Call call) {
      Caching caching = call.policy().caching();
      hasher.add(call.task().qualifiedName()).add(call.arguments());
      parts.put("the version of '" + step + "' changed", caching == null ? "" : caching.version());
      parts.put("'" + step + "' was refreshed", store.epoch(call.task()));
    }
    // Several of GOOSE's own steps may have one name, and a change in them is none of the user's.
    boolean own =
        step.operation() instanceof Operation.Collect
            || step.operation() instanceof Operation.Previous;
    return new Identity(
        own ? hasher.add(parts.toString()).finish() : finish(step, hasher, parts), classes);
  }

  /**
   * Adds what a step reads to its identity, or throws {@link UnsureException}.
   *
   * @param given the classes of which its arguments may hold instances
   */
  StepDigest of(Step step, Identity identity, Set<Class<?>> given) {
    Set<Class<?>> classes = new LinkedHashSet<>(given);
    classes.addAll(identity.classes());
    if (!(step.operation() instanceof Operation.Call call)) {
      return new StepDigest(identity.digest(), null, classes, ReadFingerprints.Settings.NONE);
    }
    ReadFingerprints.Found found = readsOf(step, call, given);
    // Its body has run by the time that its readers do, and is no part of its result.
    found.classes().stream()
        .filter(type -> !Body.class.isAssignableFrom(type))
        .forEach(classes::add);
    String digest = finish(step, new Hasher().add(identity.digest()), found.digests());
    return new StepDigest(digest, doubtOf(step, found.unknown()), classes, found.settings());
  }

  private String finish(Step step, Hasher hasher, Map<String, String> parts) {
    parts.forEach((change, digest) -> hasher.add(change).add(changes.note(step, change, digest)));
    return hasher.finish();
  }

  private ReadFingerprints.Found readsOf(Step step, Operation.Call call, Set<Class<?>> given) {
    Set<Class<?>> within = new LinkedHashSet<>(given);
    within.addAll(roles.code(step).classes());
    return reads.of(TaskCode.of(call.body(), step.name()), within);
  }

  private @Nullable String doubtOf(Step step, Reads.@Nullable Unknown unknown) {
    if (StepRoles.expires(step)) {
      return null;
    } else if (StepRoles.takesResource(step)) {
      return "'" + step + "' takes a resource, and has no expiry";
    } else if (unknown != null && step.policy().caching() != null) {
      unknowns.put(step, unknown);
    }
    return unknown == null ? null : "'" + step + "' may give another result: " + unknown.what();
  }
}
