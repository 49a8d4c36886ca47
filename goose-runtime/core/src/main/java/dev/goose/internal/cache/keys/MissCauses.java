package dev.goose.internal.cache.keys;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Follows each change since the previous run to the calls whose keys rest on it. */
final class MissCauses {
  private final InputChanges changes;

  MissCauses(InputChanges changes) {
    this.changes = changes;
  }

  /** Notes what is new about a step itself, once its calls have their keys. */
  void traceStep(Step step, StepKeys keys, List<CallKey> calls) {
    String files = keys.discoveredFiles(calls);
    if (files != null) {
      changes.note(step, "a file that the result of '" + step + "' names changed", files);
    }
    if (keys.hasVersions() && !keys.isUnsteady()) {
      changes.differs(unsteadyChange(step), "false");
    }
    String own = changes.of(step);
    calls.forEach(call -> call.cause = own);
  }

  /** Finds what is new in a call's key, once that has been done for its step and its sources. */
  void traceKey(CallKey call) {
    for (Axis over : call.step.order()) {
      CallKey axis = CallKeys.source(call, over.keys());
      String key = CallKeys.keyDigest(call, over);
      if (call.cause == null && key != null && (axis.hasPlaceholders || axis.isNewKey.test(key))) {
        call.cause = axis.causeForReaders;
      }
    }
    for (int read = 0; call.cause == null && read < call.step.reads().size(); read++) {
      for (CallKey source : CallKeys.sources(call, read)) {
        call.cause = call.cause == null ? source.causeForReaders : call.cause;
      }
    }
    call.causeForReaders = call.cause;
  }

  /** Finds which of an observed step's values are new, which is all that its readers see. */
  void traceValues(Step step, StepKeys keys, List<CallKey> calls, boolean namesFiles) {
    String change =
        (step.operation() instanceof Operation.TakeKeys taken
                ? "the keys of '" + taken.collection() + "'"
                : "the result of '" + step + "'")
            + (namesFiles ? " or their files" : "")
            + " changed";
    List<String> digests =
        calls.stream()
            .map(call -> Hasher.of(placeOf(step, call), Arrays.toString(call.values)))
            .toList();
    Predicate<String> isNew = changes.noteEach(change, digests.stream());
    Predicate<String> isNewKey =
        changes.noteEach(
            "a key of " + step,
            calls.stream()
                .flatMap(call -> Arrays.stream(call.keyDigests))
                .filter(Objects::nonNull));
    String unsteady = unsteadyChange(step);
    boolean turnedUnsteady = changes.differs(unsteady, "" + keys.isUnsteady());
    for (CallKey call : calls) {
      call.isNewKey = isNewKey;
      call.causeForReaders =
          turnedUnsteady ? unsteady : isNew.test(digests.get(call.index)) ? change : null;
    }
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
}
