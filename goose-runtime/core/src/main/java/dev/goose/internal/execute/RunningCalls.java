package dev.goose.internal.execute;

import dev.goose.flow.Body;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.SampledChecksum;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls that a run's {@link ArgumentGuard}s are watching on one worker. Thread-safe. */
final class RunningCalls {
  private final Map<Integer, ArgumentGuard.GuardState> runners = new ConcurrentHashMap<>();
  private final Set<Step> passingOn = ConcurrentHashMap.newKeySet();

  ArgumentGuard.GuardState ofRunner(int index) {
    return runners.computeIfAbsent(index, unused -> new ArgumentGuard.GuardState());
  }

  /** Notes that a step has returned an object that others can see, inside a result of its own. */
  void notePassesOnSharedParts(Step step) {
    passingOn.add(step);
  }

  boolean passesOnSharedParts(Step step) {
    return passingOn.contains(step);
  }

  /**
   * Checks the calls that are under way, before a result is stored. One that has not ended may have
   * changed a value before the result's own call read it.
   */
  void checkArguments() {
    for (ArgumentGuard.GuardState state : runners.values()) {
      ArgumentGuard.WatchedCall call = state.running;
      if (call != null) {
        ArgumentGuard.Watched argument =
            firstChanged(state, call, RunningCalls::briefChecksumDiffers);
        if (argument != null) {
          throw changed(call, argument);
        }
      }
    }
  }

  /** Returns the failure of a call, which names any other task that had the value at that time. */
  ArgumentChangedException changed(ArgumentGuard.WatchedCall call, ArgumentGuard.Watched argument) {
    Set<String> others = new TreeSet<>();
    long startNanos = call.startNanos();
    for (ArgumentGuard.GuardState state : runners.values()) {
      ArgumentGuard.WatchedCall other = state.running;
      if (other != null
          && !other.in().step.equals(call.in().step)
          && firstChanged(state, other, RunningCalls::checksumDiffers) != null) {
        others.add("'" + other.in().task() + "'");
        startNanos = Math.min(startNanos, other.startNanos());
      }
    }
    String message =
        "%s changed its argument %s, which %s. Change a copy instead."
            .formatted(
                others.isEmpty() ? "It" : "It, or " + String.join(" or ", others) + " beside it,",
                nameOf(call.in().step, argument.position()),
                argument.shared()
                    ? "other tasks or the caller can see"
                    : "its next attempt would get");
    return new ArgumentChangedException(
        message, call.in(), Instant.now().minusNanos(System.nanoTime() - startNanos));
  }

  /**
   * Returns a shared argument that another thread's call has changed. A difference counts only if
   * the call is still watched afterwards: one that has passed its own check lets go of its
   * arguments, and their files are deleted.
   */
  @SuppressWarnings("ReferenceEquality")
  private static ArgumentGuard.@Nullable Watched firstChanged(
      ArgumentGuard.GuardState state,
      ArgumentGuard.WatchedCall call,
      Predicate<ArgumentGuard.Watched> differs) {
    for (ArgumentGuard.Watched argument : call.arguments()) {
      if (argument.shared() && differs.test(argument) && state.running == call) {
        return argument;
      }
    }
    return null;
  }

  private static boolean briefChecksumDiffers(ArgumentGuard.Watched argument) {
    return differs(argument, ArgumentGuard.LEAST_BUDGET, argument.brief());
  }

  private static boolean checksumDiffers(ArgumentGuard.Watched argument) {
    return differs(argument, argument.budget(), argument.checksum());
  }

  private static boolean differs(ArgumentGuard.Watched argument, long budget, long checksum) {
    return new SampledChecksum(Deferred.class).of(argument.value(), budget) != checksum;
  }

  /** Returns a parameter's name, and that of the value that it reads if the two differ. */
  private static String nameOf(Step step, int position) {
    String source =
        SharedValues.sourceOf(step, position).name().replaceAll("^\\w+\\((.*)\\)$", "$1");
    String parameter =
        ((Operation.Call) step.operation()).body() instanceof Body.Generated method
            ? method.parameterName(
                step.name().substring(step.name().lastIndexOf('/') + 1), position)
            : null;
    return parameter == null || parameter.equals(source)
        ? "'" + source + "'"
        : "'" + parameter + "' (from '" + source + "')";
  }
}
