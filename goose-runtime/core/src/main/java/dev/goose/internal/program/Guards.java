package dev.goose.internal.program;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps what only skipped steps need from running, in one request.
 *
 * <p>A step is needed when any of its readers runs, and a reader runs when it is needed and its
 * conditions hold. So working back from the wanted ports gives each step a {@link Formula}. What
 * that adds to the step's own conditions is its <em>guard</em>: it waits for those conditions too,
 * and is left out if the formula is false. To drop a condition from a guard is always safe, and is
 * done wherever the condition could be waiting for the step.
 */
public final class Guards {
  /** Those of a program that has no conditions. */
  public static final Guards NONE = new Guards();

  private static final int MOST_CLAUSES = 64;

  private final Map<Step, List<Port>> ports = new HashMap<>();
  private final Map<Integer, int[]> clauseSizes = new HashMap<>();
  private final BitSet avoidable = new BitSet();
  private final BitSet critical = new BitSet();

  private Guards() {}

  /**
   * Returns the guards for some wanted ports, given those that are at hand.
   *
   * @param served the wanted ports, and any others that the values which are made must do for
   */
  public static Guards of(Program program, BitSet wanted, BitSet served, BitSet atHand) {
    return program.conditions().isEmpty()
        ? NONE
        : new Analysis(program, wanted, served, atHand).guards();
  }

  /** Returns whether every step runs that its own conditions allow to. */
  public boolean isEmpty() {
    return ports.isEmpty();
  }

  /** Returns whether others guard the same steps in the same way. */
  public boolean leavesOutTheSameAs(Guards other) {
    return ports.equals(other.ports);
  }

  /** Returns the conditions of a step's guard, clause after clause; none if it has no guard. */
  public List<Port> of(Step step) {
    return ports.isEmpty() ? List.of() : ports.getOrDefault(step, List.of());
  }

  /** Returns what a step reads, and then its guard. */
  public List<Port> reads(Step step) {
    return of(step).isEmpty() ? step.reads() : Lists.joined(step.reads(), of(step));
  }

  /** Returns the length of each clause of each guard, by the index of its step. */
  public Map<Integer, int[]> clauseSizes() {
    return clauseSizes;
  }

  /** Returns whether some calls of a step may be left out, though another request needs them. */
  public boolean isAvoidable(Step step) {
    return avoidable.get(step.index());
  }

  /** Returns whether a failure of a step is sure to reach a wanted port. */
  boolean isCritical(Step step) {
    return critical.get(step.index());
  }

  private static final class Analysis {
    private final Program program;
    private final BitSet atHand;

    /** The steps of the request, readers first. */
    private final List<Step> steps;

    /** For each condition, and each of its projections, the condition. */
    private final Map<Port, Port> bases = new HashMap<>();

    private final Map<Port, Integer> ranks = new HashMap<>();

    /**
     * By step, the rank of the first condition that rests on it. Only earlier ones may guard it.
     */
    private final int[] firstDownstream;

    /** By step, a formula that is true whenever it is needed. */
    private final Formula[] needed;

    /** By step, a formula that is true only if its failure would reach a wanted port. */
    private final Formula[] fatal;

    Analysis(Program program, BitSet wanted, BitSet served, BitSet atHand) {
      this.program = program;
      this.atHand = atHand;
      steps =
          new ArrayList<>(
              Cull.of(program, served, atHand).steps().stream()
                  .mapToObj(program.steps()::get)
                  .toList());
      Collections.reverse(steps);
      program
          .conditions()
          .forEach(
              (condition, projections) -> {
                ranks.put(condition, ranks.size());
                bases.put(condition, condition);
                projections.forEach(projection -> bases.put(projection, condition));
              });
      firstDownstream = new int[program.steps().size()];
      Arrays.fill(firstDownstream, Integer.MAX_VALUE);
      needed = new Formula[firstDownstream.length];
      Arrays.fill(needed, Formula.NEVER);
      fatal = needed.clone();
      served.stream()
          .forEach(port -> needed[program.ports().get(port).step().index()] = Formula.ALWAYS);
      wanted.stream()
          .forEach(port -> fatal[program.ports().get(port).step().index()] = Formula.ALWAYS);
    }

    Guards guards() {
      steps.forEach(this::noteConditionsDownstream);
      // Only a carry reads a later step, which then has to be looked at again.
      for (boolean again = true; again; ) {
        again = false;
        for (Step step : steps) {
          again |= traceBack(step);
        }
      }
      Guards guards = new Guards();
      steps.forEach(step -> addGuard(step, guards));
      if (!program.carried().isEmpty() && !guards.isEmpty()) {
        dropDeadlocks(guards);
      }
      for (Step step : steps) {
        Formula runs = guards.of(step).isEmpty() ? Formula.ALWAYS : needed[step.index()];
        guards.critical.set(step.index(), runs.and(step.conditions()).implies(fatal[step.index()]));
      }
      return guards;
    }

    private void noteConditionsDownstream(Step step) {
      int first = firstDownstream[step.index()];
      if (step.operation() instanceof Operation.Condition) {
        first = Math.min(first, Objects.requireNonNull(ranks.get(step.writes().get(0))));
      }

      firstDownstream[step.index()] = first;
      List<Port> sources = step.withKeys(step.reads());
      for (int i = 0; i < sources.size(); i++) {
        if (!step.carries(i)) {
          int source = sources.get(i).step().index();
          firstDownstream[source] = Math.min(firstDownstream[source], first);
        }
      }
    }

    /**
     * Tells a step's sources when it reads them, and returns whether a later one must be traced
     * again.
     */
    private boolean traceBack(Step step) {
      boolean again = false;
      List<Port> sources = step.withKeys(step.reads());
      for (int i = 0; i < sources.size(); i++) {
        Step source = sources.get(i).step();
        if (atHand.get(sources.get(i).index())) {
          continue;
        }
        int asked = i - step.inputs().size();
        List<Port> holding =
            asked >= 0 && i < step.reads().size()
                ? step.conditions().subList(0, asked)
                : step.conditions();
        List<Axis> shifted = step.carries(i) ? step.along() : List.of();
        Formula before = needed[source.index()];
        Formula read =
            needed[step.index()]
                .and(holding)
                .replace(condition -> asSeenBy(source, condition, shifted));
        needed[source.index()] = before.or(read).widen(MOST_CLAUSES);
        again |= source.index() > step.index() && !read.implies(before);
        if (!step.carries(i) && !step.absorbsFailureOf(i)) {
          fatal[source.index()] =
              fatal[source.index()]
                  .or(fatal[step.index()].and(holding))
                  .keep(condition -> source.space().sees(condition.space()), MOST_CLAUSES);
        }
      }
      return again;
    }

    /** Returns what a step can wait for that is true whenever a condition of its reader is. */
    private Optional<Port> asSeenBy(Step step, Port condition, List<Axis> shifted) {
      Port base = Objects.requireNonNull(bases.get(condition));
      // Whether a loop goes on is a condition of all its tasks already, and nothing to those
      // outside.
      if (base.step().shape() == Step.Shape.CARRY
          || Objects.requireNonNull(ranks.get(base)) >= firstDownstream[step.index()]) {
        return Optional.empty();
      }
      return Stream.concat(
              Stream.of(condition), Objects.requireNonNull(program.conditions().get(base)).stream())
          .filter(each -> condition.space().sees(each.space()) && step.space().sees(each.space()))
          .filter(each -> Collections.disjoint(each.step().order(), shifted))
          .findFirst();
    }

    private void addGuard(Step step, Guards guards) {
      Formula guard = needed[step.index()].without(step.conditions()::contains);
      if (guard.equals(Formula.ALWAYS)) {
        return;
      }
      guards.avoidable.set(step.index());
      Operation operation = step.operation();
      boolean onlyHandsOn =
          step.shape() == Step.Shape.CARRY || operation instanceof Operation.Describe;
      if (operation instanceof Operation.OnWorker && !onlyHandsOn && !guard.equals(Formula.NEVER)) {
        guards.ports.put(step, guard.clauses().stream().flatMap(Set::stream).toList());
        guards.clauseSizes.put(
            step.index(), guard.clauses().stream().mapToInt(Set::size).toArray());
      }
    }

    /**
     * Drops from guards the conditions that would have a carried value wait for its own later keys.
     */
    private void dropDeadlocks(Guards guards) {
      for (Component cycle : Component.of(program.steps(), guards::reads)) {
        if (!cycle.isFeasible()) {
          Set<Step> members = Set.copyOf(cycle.steps());
          for (Step step : cycle.steps()) {
            if (guards.of(step).stream().map(Port::step).anyMatch(members::contains)) {
              guards.ports.remove(step);
              guards.clauseSizes.remove(step.index());
              needed[step.index()] =
                  needed[step.index()].without(condition -> members.contains(condition.step()));
              addGuard(step, guards);
            }
          }
        }
      }
    }
  }
}
