package dev.goose.internal.cache.keys;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds what a task should wait for in order to learn whether it is needed. In {@code
 * summary(ticks, rates)}, where {@code ticks} streams, {@code rates} waits for the {@code ticks} of
 * its own key, and is then skipped if {@code summary} is a hit.
 */
final class KeyWaits {
  private final Program program;
  private final CacheKeys cacheKeys;
  private final CallCull plan;
  private final Map<Step, List<Port>> waits = new HashMap<>();

  /** For each late step, the ports of its space after which its key is known. */
  private final Map<Step, Set<Port>> keyedAfter = new HashMap<>();

  /** The late steps that rest on a late step of another space, such as a mean over all keys. */
  private final BitSet restOnOtherKeys = new BitSet();

  KeyWaits(Program program, CacheKeys cacheKeys, CallCull plan) {
    this.program = program;
    this.cacheKeys = cacheKeys;
    this.plan = plan;
  }

  /** Returns the ports that each step is to wait for. */
  Map<Step, List<Port>> find() {
    cacheKeys.lateSteps().forEach(this::trace);
    Map<Step, Set<Port>> decidedAfter = new HashMap<>();
    BitSet skippable = plan.skippable;
    for (int i = skippable.length() - 1; i >= 0; i = skippable.previousSetBit(i - 1)) {
      Step step = program.steps().get(i);
      Set<Port> ports = new LinkedHashSet<>();
      for (Step reader : plan.readersOf(step)) {
        ports.addAll(
            (plan.mayProveAHit(reader) ? keyedAfter : decidedAfter).getOrDefault(reader, Set.of()));
      }
      decidedAfter.put(step, ports);
    }
    // From the first step on, since those after it in a chain then have no need to wait.
    skippable.stream()
        .mapToObj(program.steps()::get)
        .filter(step -> step.operation() instanceof Operation.Call)
        .forEach(step -> decidedAfter.getOrDefault(step, Set.of()).forEach(on -> add(step, on)));
    return waits;
  }

  private void trace(Step step) {
    Set<Port> ports = new LinkedHashSet<>();
    for (Port read : step.reads()) {
      Step source = read.step();
      if (!cacheKeys.isLate(source)) {
        continue;
      }
      boolean beside = source.space().equals(step.space());
      if (!beside || restOnOtherKeys.get(source.index())) {
        restOnOtherKeys.set(step.index());
      }
      if (beside && (source.gathers() || cacheKeys.roles.isObserved(source))) {
        ports.add(read);
      } else if (beside) {
        ports.addAll(keyedAfter.getOrDefault(source, Set.of()));
      }
    }
    keyedAfter.put(step, ports);
  }

  private void add(Step step, Port awaited) {
    Step other = awaited.step();
    // A mapped task that waited for all keys would keep its own arguments alive meanwhile.
    boolean tooLong = !step.space().isRoot() && restOnOtherKeys.get(other.index());
    if (!tooLong && !follows(step, other) && !follows(other, step)) {
      waits.computeIfAbsent(step, unused -> new ArrayList<>()).add(awaited);
    }
  }

  /** Returns whether a step is another, or cannot start before that has. */
  private boolean follows(Step step, Step other) {
    BitSet seen = new BitSet();
    Deque<Step> pending = new ArrayDeque<>(List.of(step));
    while (!pending.isEmpty()) {
      Step next = pending.pop();
      if (!seen.get(next.index())) {
        seen.set(next.index());
        pending.addAll(cacheKeys.roles.sources(next));
        waits.getOrDefault(next, List.of()).forEach(port -> pending.add(port.step()));
      }
    }
    return seen.get(other.index());
  }
}
