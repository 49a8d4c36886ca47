package dev.goose.internal.cache.keys;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CacheActions;
import dev.goose.internal.program.Observation;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.storage.LruCache;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The actions of one pass, of which those that rest on streamed values are decided as each call
 * comes to be made. By then all that is upstream of it has been observed, so it has a key.
 *
 * <p>A call is skipped if each of its readers is known by then to be a hit or to be skipped. If the
 * key of one is still unknown, it runs.
 *
 * <p>Thread-safe. While the pass runs, this monitor guards all of the planner's state. Nothing that
 * runs under it takes the scheduler's lock.
 */
final class LateDecisions implements CacheActions {
  private static final int MOST_MEMBERS = 20_000;

  private final CacheKeys cacheKeys;
  private final CallLookups lookups;
  private final PassWrites writes;
  private final CallCull plan;

  /** The steps whose calls may be skipped when their turn comes. */
  private final BitSet skippable;

  private final Map<CallKey, Optional<CacheAction>> decided = new HashMap<>();

  private final Map<CallKey, Consumer<CacheAction>> listeners = new ConcurrentHashMap<>();

  /** The same for the latest calls of families, of which a loop may make any number. */
  private final LruCache<List<Object>, Optional<CacheAction>> members =
      new LruCache<>(MOST_MEMBERS);

  /** The steps that are late or skippable. */
  private final BitSet decidedLate = new BitSet();

  private boolean ended;

  /**
   * Prepares for a pass.
   *
   * @param kept the ports that must have every value when it ends
   */
  LateDecisions(
      CacheKeys cacheKeys, CallLookups lookups, PassWrites writes, CallCull plan, List<Port> kept) {
    this.cacheKeys = cacheKeys;
    this.lookups = lookups;
    this.writes = writes;
    this.plan = plan;
    skippable = (BitSet) plan.skippable.clone();
    kept.forEach(port -> skippable.clear(port.step().index()));
    decidedLate.or(skippable);
    cacheKeys.lateSteps().forEach(step -> decidedLate.set(step.index()));
  }

  @Override
  public @Nullable CacheAction of(Step step, List<Object> keys) {
    CallKey call = find(step, keys);
    if (call == null) {
      return null;
    } else if (cacheKeys.roles.placeholders.isFamily(step)) {
      return step.operation() instanceof Operation.Call && plan.actionFor(step, call) == null
          ? decideMember(call, keys)
          : plan.actionFor(step, call);
    }
    return isDecidedLate(step) ? decide(step, call) : plan.actionFor(step, call);
  }

  @Override
  public @Nullable CacheAction planned(
      Step step, List<Object> keys, Consumer<CacheAction> onDecided) {
    CallKey call = find(step, keys);
    if (call == null) {
      return null;
    } else if (isDecidedLate(step)) {
      listeners.put(call, onDecided);
    }
    return plan.actionFor(step, call);
  }

  @Override
  public boolean isDecidedLate(Step step) {
    return decidedLate.get(step.index());
  }

  @Override
  public synchronized void report(Step step, List<Object> keys, Observation observation) {
    if (!ended) {
      cacheKeys.report(step, Objects.requireNonNull(cacheKeys.calls.find(step, keys)), observation);
      writes.noteNewFiles();
    }
  }

  /** Gives the planner's state back to its own thread. A task that outlives the pass is ignored. */
  synchronized void end() {
    ended = true;
    decided.clear();
    listeners.clear();
  }

  private @Nullable CallKey find(Step step, List<Object> keys) {
    return plan.covers(step) ? cacheKeys.calls.find(step, keys) : null;
  }

  private synchronized @Nullable CacheAction decideMember(CallKey family, List<Object> keys) {
    if (ended) {
      return CallCull.SKIP;
    }
    cacheKeys.keyNow(family);
    CacheAction action =
        members
            .get(
                List.of(family, keys),
                unused ->
                    Optional.ofNullable(
                        family.skipped ? null : lookups.consult(cacheKeys.memberOf(family, keys))))
            .orElse(null);
    writes.noteNewFiles();
    return action;
  }

  private synchronized @Nullable CacheAction decide(Step step, CallKey call) {
    if (ended) {
      return CallCull.SKIP;
    }
    Optional<CacheAction> action = decided.get(call);
    if (action == null) {
      boolean late = cacheKeys.isLate(step);
      if (late) {
        cacheKeys.keyNow(call);
      }
      action =
          Optional.ofNullable(
              !isNeeded(step, call, step)
                  ? CallCull.SKIP
                  : late ? lookups.consult(call) : plan.actionFor(step, call));
      decided.put(call, action);
      writes.noteNewFiles();
    }
    Consumer<CacheAction> listener = listeners.remove(call);
    if (listener != null) {
      action.ifPresent(listener);
    }
    return action.orElse(null);
  }

  /**
   * Returns whether anything may yet read a call's value.
   *
   * @param asker the step of the call whose turn has come
   */
  private boolean isNeeded(Step step, CallKey call, Step asker) {
    Optional<CacheAction> action = decided.get(call);
    if (action != null) {
      return !(action.orElse(null) instanceof CacheAction.Skip);
    } else if (plan.actionFor(step, call) instanceof CacheAction.Skip) {
      return false;
    } else if (!skippable.get(step.index())
        || (cacheKeys.isLate(step) && !(hasKey(step, call, asker) && call.values == null))) {
      return true;
    }
    for (Step reader : plan.readersOf(step)) {
      CallKey read = CallKeys.source(call, reader.writes().get(0));
      if (isNeeded(reader, read, asker) && !isHit(reader, read, asker)) {
        return true;
      }
    }
    decided.put(call, Optional.of(CallCull.SKIP));
    return false;
  }

  private boolean isHit(Step step, CallKey call, Step asker) {
    return cacheKeys.isLate(step)
        ? step.policy().caching() != null && hasKey(step, call, asker) && lookups.isHit(step, call)
        : plan.actionFor(step, call) instanceof CacheAction.Load;
  }

  /** Gives a call its key if all that it rests on has been observed, and returns if it has one. */
  private boolean hasKey(Step step, CallKey call, Step asker) {
    if (call.keyed) {
      return true;
    } else if (step.gathers() && step.order().size() < asker.order().size()) {
      return false; // Each key of a fan-out would go through all the keys of another.
    } else if (step.shape() == Step.Shape.CARRY || cacheKeys.roles.placeholders.isFamily(step)) {
      return false; // Each key would go through all those before it.
    }
    for (int read = 0; read < step.reads().size(); read++) {
      Step source = step.reads().get(read).step();
      if (cacheKeys.isLate(source)) {
        for (CallKey each : CallKeys.sources(call, read)) {
          if (!hasKey(source, each, asker) || (each.values != null && !each.reported)) {
            return false;
          }
        }
      }
    }
    cacheKeys.keyNow(call);
    return true;
  }
}
