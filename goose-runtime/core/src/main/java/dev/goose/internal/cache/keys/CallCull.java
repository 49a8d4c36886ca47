package dev.goose.internal.cache.keys;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.BitSet;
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
  final BitSet steps;

  final CachedSteps cachedSteps;

  /** The steps whose calls hits that are found during the pass may yet make needless. */
  final BitSet skippable = new BitSet();

  private final CacheKeys cacheKeys;
  private final CallLookups lookups;
  private final BitSet held;
  private final BitSet wholeSteps = new BitSet();
  private final BitSet loaded = new BitSet();
  private final BitSet partial = new BitSet();
  private final BitSet streamed = new BitSet();
  private final Map<Step, BitSet> demanded = new HashMap<>();
  private final Map<Step, List<Step>> readers = new HashMap<>();
  private final Map<Step, @Nullable CacheAction[]> actions = new HashMap<>();

  /** Works back from the wanted ports, call by call, stopping at held ports and at hits. */
  CallCull(Program program, CacheKeys cacheKeys, CallLookups lookups, BitSet wanted, BitSet held) {
    this.cacheKeys = cacheKeys;
    this.lookups = lookups;
    this.held = held;
    wanted.stream().mapToObj(program.ports()::get).forEach(this::demandAll);
    steps = Cull.of(program, wanted, held, this::decide).steps();
    Map<Step, List<Port>> waits =
        skippable.isEmpty() ? Map.of() : new KeyWaits(program, cacheKeys, this).find();
    cachedSteps = new CachedSteps(loaded, partial, streamed, waits);
  }

  /** Returns whether a step is in the pass and has keys. */
  boolean covers(Step step) {
    return actions.containsKey(step);
  }

  /** Returns what is planned for a call: null if it is simply to run, or has no key yet. */
  @Nullable CacheAction actionFor(Step step, CallKey call) {
    return Objects.requireNonNull(actions.get(step))[call.index];
  }

  /** Returns the steps that read a step in this pass, of those that have keys. */
  List<Step> readersOf(Step step) {
    return readers.getOrDefault(step, List.of());
  }

  private void demandAll(Port port) {
    if (!held.get(port.index())) {
      wholeSteps.set(port.step().index());
    }
  }

  /** Decides a step's calls, once all its readers' are decided, and returns what it reads. */
  private List<Port> decide(Step step) {
    if (!cacheKeys.calls.has(step)) {
      lookups.noteUnkeyed(step);
      step.reads().forEach(this::demandAll);
      return step.reads();
    }
    boolean late = cacheKeys.isLate(step);
    if (late && cacheKeys.roles.isObserved(step)) {
      wholeSteps.set(step.index());
      step.writes().forEach(port -> streamed.set(port.index()));
    }
    List<CallKey> calls = cacheKeys.calls.of(step);
    BitSet needed = demandedOf(step);
    needed.set(0, wholeSteps.get(step.index()) ? calls.size() : 0);
    @Nullable CacheAction[] own = new CacheAction[calls.size()];
    boolean runs = late;
    for (CallKey call : calls) {
      if (!needed.get(call.index)) {
        own[call.index] = SKIP;
        continue;
      }
      own[call.index] = late ? null : lookups.consult(step, call);
      if (!(own[call.index] instanceof CacheAction.Load)) {
        runs = true;
        demandSources(step, call);
      }
    }
    actions.put(step, own);
    partial.set(step.index(), needed.cardinality() < calls.size());
    skippable.set(step.index(), isSkippable(step));
    if (step.policy().caching() != null && !runs) {
      loaded.set(step.index());
      return List.of();
    }
    for (Port port : step.reads()) {
      if (!held.get(port.index())) {
        readers.computeIfAbsent(port.step(), unused -> new ArrayList<>()).add(step);
      }
    }
    return step.reads();
  }

  /** Only a reader with the same keys can be found from a call, and known when its turn comes. */
  private boolean isSkippable(Step step) {
    List<Step> own = readersOf(step);
    return !wholeSteps.get(step.index())
        && isPlainCall(step)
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

  private void demandSources(Step step, CallKey call) {
    for (int read = 0; read < step.reads().size(); read++) {
      Port port = step.reads().get(read);
      if (!held.get(port.index())) {
        BitSet sources = demandedOf(port.step());
        CallKeys.sources(step, call, read).forEach(source -> sources.set(source.index));
      }
    }
  }

  private BitSet demandedOf(Step step) {
    return demanded.computeIfAbsent(step, unused -> new BitSet());
  }
}
