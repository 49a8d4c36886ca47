package dev.goose.internal.execute;

import dev.goose.internal.program.Operation;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.SampledChecksum;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Catches a call that changes an argument which something else can still see, by taking a checksum
 * before the call and after it. It belongs to one runner.
 *
 * <p>A large value is sampled, so that checking stays a small part of the work. A runner starts a
 * run with an allowance that covers a million numbers, which then grows by a hundredth of its time.
 */
final class ArgumentGuard {
  /** What is looked at in every argument, however brief the calls. */
  static final long LEAST_BUDGET = 256;

  private static final long NANOS_FOR_EACH_UNIT = 200;
  private static final long FULL_ALLOWANCE = 4 << 20;

  /**
   * An argument as it was before the call.
   *
   * @param shared false if only a retry could see a change
   * @param brief its checksum at the least budget, in a run that caches
   */
  record Watched(
      int position, Object value, boolean shared, long budget, long checksum, long brief) {}

  /** A call that is under way. */
  record WatchedCall(Attempt in, List<Watched> arguments, long startNanos) {}

  /** What a runner keeps over a whole run. */
  static final class GuardState {
    /** Read by other threads. After a change is found it stays, so that they name this call too. */
    volatile @Nullable WatchedCall running;

    private long allowance = FULL_ALLOWANCE;
    private long refilledAt = System.nanoTime();
  }

  private final PassContext context;
  private final RunningCalls runningCalls;
  private @Nullable SampledChecksum checksums;
  private final GuardState state;
  private @Nullable WatchedCall call;

  ArgumentGuard(PassContext context, GuardState state) {
    this.state = state;
    this.context = context;
    runningCalls = context.run.runningCalls;
  }

  /**
   * Takes the checksums of a call that is about to start.
   *
   * @param mayRunOut whether to be ready to make it again, should it run out of memory
   * @return the arguments that are watched, as they are now
   */
  List<Watched> watch(Attempt in, Operation.Call operation, boolean mayRunOut) {
    for (int i = 0; i < in.size(); i++) {
      Object value = in.get(i);
      if (value != null && !(value instanceof Number || value instanceof String)) {
        return watchFrom(i, in, mayRunOut || operation.policy().retries() >= in.attempt());
      }
    }
    return List.of();
  }

  /** Checks a call that returned, and notes whether its result holds parts that others can see. */
  void checkAfterSuccess(Attempt in, @Nullable Object result) {
    checkGathers(in);
    WatchedCall ended = call;
    if (ended != null) {
      check(ended, false);
      if (result != null && checksums().canChange(result) && holdsSharedPart(result, ended)) {
        runningCalls.notePassesOnSharedParts(ended.in().step);
      }
    }
  }

  /**
   * Returns whether a call that threw has left all its arguments as they were, as far as checksums
   * show.
   *
   * @param before what {@link #watch} gave for it
   */
  boolean leftArgumentsIntact(Attempt in, List<Watched> before) {
    List<@Nullable Object> arguments = in.values();
    return in.inputs.changedGather() == null
        && before.size() == arguments.stream().filter(checksums()::canChange).count()
        && before.stream()
            .allMatch(each -> checksum(each.value(), each.budget()) == each.checksum())
        && arguments.stream().noneMatch(each -> checksums().hidesState(each, FULL_ALLOWANCE));
  }

  /** Checks a call that threw, and returns what it is to fail with. */
  Throwable checkAfterFailure(Attempt in, Throwable cause) {
    try {
      checkGathers(in);
      if (call != null) {
        check(call, call.in().step.policy().retries() >= call.in().attempt());
      }
      return cause;
    } catch (ArgumentChangedException changed) {
      changed.addSuppressed(cause);
      return changed;
    }
  }

  /** A change to a value that is spilled while its reader has it could be lost. */
  private void checkGathers(Attempt in) {
    String gathered = in.inputs.changedGather();
    if (gathered != null) {
      throw new ArgumentChangedException(
          "It changed a value of '%s', whose map is too large for the heap and so cannot be changed. Change a copy instead."
              .formatted(gathered),
          in,
          Instant.now());
    }
  }

  private List<Watched> watchFrom(int first, Attempt in, boolean mayRetry) {
    List<Watched> watched = null;
    long now = 0;
    for (int i = first; i < in.size(); i++) {
      Object value = in.get(i);
      if (value instanceof Resources.Recipe || !checksums().canChange(value)) {
        continue;
      }
      boolean shared = context.sharing.isShared(SharedValues.sourceOf(in.step, i));
      if (shared || mayRetry) {
        if (watched == null) {
          watched = new ArrayList<>(2);
          now = refill();
        }
        long budget = Math.max(LEAST_BUDGET, state.allowance / 4);
        long checksum = checksum(value, budget);
        long brief = context.program.caches() ? checksum(value, LEAST_BUDGET) : 0;
        watched.add(new Watched(i, value, shared, budget, checksum, brief));
      }
    }
    if (watched == null) {
      return List.of();
    }
    call = new WatchedCall(in, watched, now);
    state.running = call;
    return watched;
  }

  private void check(WatchedCall ended, boolean mayRetry) {
    call = null;
    for (Watched argument : ended.arguments()) {
      if ((argument.shared() || mayRetry)
          && checksum(argument.value(), argument.budget()) != argument.checksum()) {
        throw runningCalls.changed(ended, argument);
      }
    }
    state.running = null;
  }

  private boolean holdsSharedPart(Object result, WatchedCall ended) {
    if (ended.in().step.writes().stream().allMatch(context.sharing::isShared)) {
      return false; // Its readers are checked anyway.
    }
    Set<Object> parts = Collections.newSetFromMap(new IdentityHashMap<>(4));
    visit(result, Math.max(LEAST_BUDGET, state.allowance / 64), parts::add);
    int size = parts.size();
    for (Watched argument : ended.arguments()) {
      if (argument.shared()) {
        visit(argument.value(), Math.max(LEAST_BUDGET, argument.budget() / 16), parts::remove);
      }
    }
    return parts.size() < size;
  }

  private void visit(Object value, long budget, Consumer<Object> visitor) {
    checksums().forEachMutablePart(value, budget, visitor);
    charge();
  }

  private long checksum(Object value, long budget) {
    long checksum = checksums().of(value, budget);
    charge();
    return checksum;
  }

  private void charge() {
    state.allowance = Math.max(0, state.allowance - checksums().spent());
  }

  private long refill() {
    long now = System.nanoTime();
    state.allowance += (now - state.refilledAt) / NANOS_FOR_EACH_UNIT;
    state.refilledAt = now;
    return now;
  }

  private SampledChecksum checksums() {
    if (checksums == null) {
      checksums = new SampledChecksum(Deferred.class);
    }
    return checksums;
  }
}
