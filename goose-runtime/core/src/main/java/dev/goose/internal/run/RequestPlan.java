package dev.goose.internal.run;

import dev.goose.graph.Needs;
import dev.goose.internal.execute.Demands;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Cull;
import dev.goose.internal.program.CulledProgram;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.optimise.Optimiser;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;

/** The pass that answers one request: what it runs, and what it keeps for requests to come. */
final class RequestPlan {
  /**
   * What is asked of a run, as sets of ports.
   *
   * @param wanted what is to be delivered now
   * @param expected what has been or may yet be asked for
   * @param held what earlier passes kept
   * @param cachedSteps what the cache spares this pass
   * @param guards those of the whole request, of which this may be an early pass
   */
  record Request(
      BitSet wanted, BitSet expected, BitSet held, CachedSteps cachedSteps, Guards guards) {}

  final Request request;
  final CulledProgram culled;
  final Demands demands;

  /** The ports to keep once those wanted are delivered. */
  final BitSet kept = new BitSet();

  /** The held ports that this pass or a later one needs. */
  final BitSet stillNeeded;

  /** The tasks' steps that it computes, though a held value may have come from them. */
  private final List<Step> recomputed;

  /** Each distinct need, and the first step that has it. */
  final Map<Needs, Step> needs = new LinkedHashMap<>();

  /** The tasks, and the parts of their results, to look up. */
  final Set<String> historyNames = new LinkedHashSet<>();

  private final Map<Optimiser, PlanCache> plans = new WeakHashMap<>();

  RequestPlan(Program program, Request request) {
    this.request = request;
    Guards guards = request.guards();
    Cull now =
        Cull.of(
            program,
            request.wanted(),
            request.held(),
            step -> request.cachedSteps().reads(step, guards));
    BitSet atHand = (BitSet) request.held().clone();
    for (int i = now.steps().nextSetBit(0); i >= 0; i = now.steps().nextSetBit(i + 1)) {
      Step step = program.steps().get(i);
      if (isComputed(step) && !request.cachedSteps().partial().get(i)) {
        for (int write = 0; write < step.writes().size(); write++) {
          atHand.set(step.writes().get(write).index());
        }
      }
      if (step.operation() instanceof Operation.Call call) {
        for (int part = 0; part < call.parts().size(); part++) {
          historyNames.add(call.task().partName(part));
        }
      }
      if (!step.policy().needs().equals(Needs.DEFAULT)) {
        needs.putIfAbsent(step.policy().needs(), step);
      }
    }
    Cull later = Cull.of(program, request.expected(), atHand, guards::reads);
    kept.or(later.reused());
    if (!guards.isEmpty() && request.cachedSteps().equals(CachedSteps.NONE)) {
      // What a guard leaves out now, a later request may have to make.
      now.steps().stream()
          .mapToObj(program.steps()::get)
          .filter(guards::isAvoidable)
          .forEach(
              step ->
                  step.writes()
                      .forEach(port -> atHand.set(port.index(), request.held().get(port.index()))));
      later = Cull.of(program, request.expected(), atHand);
      kept.or(later.reused());
    }
    demands =
        new Demands(
            program,
            union(now.steps(), later.steps()),
            // An observed value is taken whole, as if the caller were to get it.
            union(union(request.wanted(), request.expected()), request.cachedSteps().streamed()),
            now.steps());
    // Keys give the values that are kept their places.
    kept.stream().mapToObj(program.ports()::get).toList().stream()
        .flatMap(port -> port.step().order().stream())
        .forEach(axis -> kept.set(axis.keys().index()));
    stillNeeded = union(now.reused(), kept);
    stillNeeded.and(request.held());
    culled =
        new CulledProgram(
            program, now.steps(), union(kept, request.wanted()), request.cachedSteps(), guards);
    culled.tasks().forEach(task -> historyNames.add(task.qualifiedName()));
    recomputed = sourcesOf(request.held(), program, now.steps());
  }

  /**
   * Returns whether it would compute again something that a held value came from, which might
   * differ.
   */
  boolean mixesVersions(Predicate<Step> hasRun) {
    return recomputed.stream().anyMatch(hasRun);
  }

  /** Returns the plans that an optimiser has made of this request's stages. */
  synchronized PlanCache plansBy(Optimiser optimiser) {
    return plans.computeIfAbsent(optimiser, unused -> new PlanCache());
  }

  static BitSet union(BitSet some, BitSet others) {
    BitSet all = (BitSet) some.clone();
    all.or(others);
    return all;
  }

  private static List<Step> sourcesOf(BitSet held, Program program, BitSet steps) {
    BitSet sources = Cull.of(program, held, new BitSet()).steps();
    sources.and(steps);
    return sources.stream()
        .mapToObj(program.steps()::get)
        .filter(step -> step.operation() instanceof Operation.Call)
        .toList();
  }

  /**
   * Returns whether a step's values can be kept, and are worth it: the scheduler supplies some
   * free.
   */
  private static boolean isComputed(Step step) {
    return (step.operation() instanceof Operation.OnWorker || step.gathers())
        && !step.space().isInLoop();
  }
}
