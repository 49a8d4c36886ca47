package dev.goose.internal.cache.keys;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Component;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Refines a cull of steps to their calls, before a pass: those that only hits would have read are
 * skipped. A call that has no key yet is taken to be a miss.
 */
final class CallCull {
  static final CacheAction SKIP = new CacheAction.Skip();

  /** The steps of the pass. */
  final BitSet steps = new BitSet();

  final CachedSteps cachedSteps;

  /** The steps whose calls hits that are found during the pass may yet make needless. */
  final BitSet skippable = new BitSet();

  private final Guards guards;
  private final CacheKeys cacheKeys;
  private final CallLookups lookups;
  private final BitSet held;
  private final BitSet demandedSteps = new BitSet();
  private final BitSet wholeSteps = new BitSet();
  private final BitSet loaded = new BitSet();
  private final BitSet partial = new BitSet();
  private final BitSet streamed = new BitSet();
  private final Map<Step, StepCalls> calls = new HashMap<>();
  private final Map<Step, List<Step>> readers = new HashMap<>();

  /** Whether anything has been demanded since the current sweep began. */
  private boolean hasDemandedMore;

  /** What is known of one step's calls, by their index. */
  private static final class StepCalls {
    final BitSet demanded = new BitSet();
    final Deque<CallKey> undecided = new ArrayDeque<>();
    final @Nullable CacheAction[] actions;

    /** Whether the step's reads have been demanded, since it is not all hits. */
    boolean reads;

    StepCalls(int count) {
      actions = new CacheAction[count];
      Arrays.fill(actions, SKIP);
    }
  }

  /** Works back from the wanted ports, call by call, stopping at held ports and at hits. */
  CallCull(
      Program program,
      Guards guards,
      CacheKeys cacheKeys,
      CallLookups lookups,
      BitSet wanted,
      BitSet held) {
    this.guards = guards;
    this.cacheKeys = cacheKeys;
    this.lookups = lookups;
    this.held = held;
    wanted.stream().mapToObj(program.ports()::get).forEach(this::demandAll);
    List<Component> components = cacheKeys.roles.components();
    for (int i = components.size() - 1; i >= 0; i--) {
      decide(components.get(i));
    }
    Map<Step, List<Port>> waits =
        skippable.isEmpty() ? Map.of() : new KeyWaits(program, cacheKeys, this).find();
    cachedSteps = new CachedSteps(loaded, partial, streamed, waits);
  }

  /** Returns whether a step is in the pass and has keys. */
  boolean covers(Step step) {
    return steps.get(step.index()) && calls.containsKey(step);
  }

  /** Returns what is planned for a call: null if it is simply to run, or has no key yet. */
  @Nullable CacheAction actionFor(Step step, CallKey call) {
    return Objects.requireNonNull(calls.get(step)).actions[call.index];
  }

  /** Returns the steps that read a step in this pass, of those that have keys. */
  List<Step> readersOf(Step step) {
    return readers.getOrDefault(step, List.of());
  }

  /**
   * Decides a component's calls, once all its readers' are decided. A cycle's calls demand earlier
   * keys of its own steps, so it is gone through until nothing more is demanded.
   */
  private void decide(Component component) {
    List<Step> members = component.steps();
    do {
      hasDemandedMore = false;
      for (int i = members.size() - 1; i >= 0; i--) {
        if (demandedSteps.get(members.get(i).index())) {
          decide(members.get(i));
        }
      }
    } while (hasDemandedMore && component.isCycle());
    for (Step step : members) {
      if (covers(step)) {
        StepCalls own = callsOf(step);
        partial.set(step.index(), own.demanded.cardinality() < own.actions.length);
        loaded.set(step.index(), !own.reads);
        skippable.set(step.index(), !component.isCycle() && isSkippable(step));
      }
    }
  }

  private void decide(Step step) {
    boolean first = !steps.get(step.index());
    steps.set(step.index());
    if (!cacheKeys.calls.has(step)) {
      if (first) {
        lookups.noteUnkeyed(step);
        guards.reads(step).forEach(this::demandAll);
      }
      return;
    }
    boolean late = cacheKeys.isLate(step);
    if (first && late && cacheKeys.roles.isObserved(step)) {
      step.writes().forEach(port -> streamed.set(port.index()));
      demandAll(step);
    }
    boolean atItsTurn = late || cacheKeys.roles.placeholders.isFamily(step);
    StepCalls own = callsOf(step);
    boolean runs = late || step.policy().caching() == null;
    for (CallKey call = own.undecided.poll(); call != null; call = own.undecided.poll()) {
      own.actions[call.index] = atItsTurn ? null : lookups.consult(call);
      if (!(own.actions[call.index] instanceof CacheAction.Load)) {
        runs = true;
        demandSources(call);
      }
    }
    if (runs && !own.reads) {
      own.reads = true;
      for (Port port : guards.reads(step)) {
        if (!held.get(port.index())) {
          demand(port.step());
          readers.computeIfAbsent(port.step(), unused -> new ArrayList<>()).add(step);
        }
      }
    }
  }

  /** Only a reader with the same keys can be found from a call, and known when its turn comes. */
  private boolean isSkippable(Step step) {
    List<Step> own = readersOf(step);
    return !wholeSteps.get(step.index())
        && isPlainCall(step)
        && !cacheKeys.roles.placeholders.isFamily(step)
        && own.stream().allMatch(each -> isPlainCall(each) && each.space().equals(step.space()))
        && own.stream().anyMatch(each -> skippable.get(each.index()) || mayProveAHit(each));
  }

  /** Returns whether a step's hits are found only during the pass. */
  boolean mayProveAHit(Step step) {
    return cacheKeys.isLate(step) && step.policy().caching() != null;
  }

  private static boolean isPlainCall(Step step) {
    return step.operation() instanceof Operation.OnWorker && step.shape() == Step.Shape.MAP;
  }

  private void demandSources(CallKey call) {
    Step step = call.step;
    // Any key of a family may be the first, and its placeholder stands for the key before as well.
    boolean anyKey =
        step.shape() == Step.Shape.CARRY
            && cacheKeys.roles.placeholders.standFor(step.along().get(0));
    for (int read = call.skipped ? step.inputs().size() : 0; read < step.reads().size(); read++) {
      Port port = step.reads().get(read);
      if (!held.get(port.index())) {
        (anyKey ? List.of(CallKeys.source(call, port)) : CallKeys.sources(call, read))
            .forEach(this::demand);
      }
    }
    for (Port port : call.skipped ? List.<Port>of() : guards.of(step)) {
      if (!held.get(port.index())) {
        demand(CallKeys.source(call, port));
      }
    }
  }

  private void demandAll(Port port) {
    if (!held.get(port.index())) {
      demandAll(port.step());
    }
  }

  private void demandAll(Step step) {
    demand(step);
    if (!wholeSteps.get(step.index())) {
      wholeSteps.set(step.index());
      if (cacheKeys.calls.has(step)) {
        cacheKeys.calls.of(step).forEach(this::demand);
      }
    }
  }

  private void demand(Step step) {
    hasDemandedMore |= !demandedSteps.get(step.index());
    demandedSteps.set(step.index());
  }

  private void demand(CallKey call) {
    StepCalls own = callsOf(call.step);
    if (!own.demanded.get(call.index)) {
      own.demanded.set(call.index);
      own.undecided.add(call);
      hasDemandedMore = true;
    }
  }

  private StepCalls callsOf(Step step) {
    return calls.computeIfAbsent(step, unused -> new StepCalls(cacheKeys.calls.of(step).size()));
  }
}
