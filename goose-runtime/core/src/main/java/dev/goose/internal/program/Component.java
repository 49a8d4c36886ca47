package dev.goose.internal.program;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One step, or some that depend on each other since a value is carried from key to key: a strongly
 * connected component of the program.
 *
 * @param steps each after what it reads for the same key
 * @param axes those that every one of the steps has, and that a value is carried along. A cycle
 *     that has none could never start
 * @param inner the components that are left when those carries are left out; none for one step
 */
public record Component(List<Step> steps, List<Axis> axes, List<Component> inner) {
  /** Returns the components of some steps, each after those that it reads or takes keys from. */
  public static List<Component> of(List<Step> steps, Function<Step, List<Port>> reads) {
    return new Search(steps, reads).components();
  }

  /** Returns the component of a step that is on no cycle. */
  public static Component of(Step step) {
    return new Component(List.of(step), List.of(), List.of());
  }

  /** Returns whether its steps depend on their own earlier keys. */
  public boolean isCycle() {
    return steps.size() > 1;
  }

  /** Returns whether there is an order in which its calls can be made. */
  boolean isFeasible() {
    return !isCycle() || (!axes.isEmpty() && inner.stream().allMatch(Component::isFeasible));
  }

  /** Refuses a cycle that is not feasible. */
  void check() {
    if (isCycle() && axes.isEmpty()) {
      Step carry =
          steps.stream().filter(step -> step.shape() == Step.Shape.CARRY).findFirst().orElseThrow();
      Axis axis = carry.along().get(0);
      Step blocker =
          steps.stream().filter(step -> !step.order().contains(axis)).findFirst().orElseThrow();
      throw new IllegalArgumentException(
          "'%s' is carried from key to key of '%s', but rests on '%s', which waits for every key. Keep all that lies between them mapped over '%s'."
              .formatted(carry.reads().get(1), axis.name(), blocker, axis.name()));
    }
    inner.forEach(Component::check);
  }

  /** Tarjan's algorithm, with a stack of its own since a program may be 100,000 steps deep. */
  private static final class Search {
    private final Function<Step, List<Port>> reads;
    private final Map<Step, Visit> visits = new LinkedHashMap<>();
    private final Deque<Visit> open = new ArrayDeque<>();
    private final List<Component> found = new ArrayList<>();
    private int visited;

    private static final class Visit {
      final Step step;
      Iterator<Port> sources = Collections.emptyIterator();
      int number;
      int lowest;
      boolean closed;

      Visit(Step step) {
        this.step = step;
      }
    }

    Search(List<Step> steps, Function<Step, List<Port>> reads) {
      this.reads = reads;
      steps.forEach(step -> visits.put(step, new Visit(step)));
    }

    List<Component> components() {
      Deque<Visit> path = new ArrayDeque<>();
      for (Visit root : visits.values()) {
        if (root.number == 0) {
          path.push(enter(root));
        }
        while (!path.isEmpty()) {
          Visit at = path.element();
          if (at.sources.hasNext()) {
            Visit source = visits.get(at.sources.next().step());
            if (source != null && source.number == 0) {
              path.push(enter(source));
            } else if (source != null && !source.closed) {
              at.lowest = Math.min(at.lowest, source.number);
            }
          } else if (path.pop().lowest == at.number) {
            close(at);
          } else {
            path.element().lowest = Math.min(path.element().lowest, at.lowest);
          }
        }
      }
      return found;
    }

    private Visit enter(Visit visit) {
      visit.number = ++visited;
      visit.lowest = visited;
      visit.sources = visit.step.withKeys(reads.apply(visit.step)).iterator();
      open.push(visit);
      return visit;
    }

    private void close(Visit first) {
      List<Step> members = new ArrayList<>();
      while (!first.closed) {
        open.element().closed = true;
        members.add(open.pop().step);
      }
      found.add(members.size() == 1 ? of(first.step) : cycle(members));
    }

    private Component cycle(List<Step> members) {
      members.sort(Comparator.comparingInt(Step::index));
      List<Axis> axes =
          members.stream()
              .filter(step -> step.shape() == Step.Shape.CARRY && reads.apply(step).size() > 1)
              .map(step -> step.along().get(0))
              .distinct()
              .filter(axis -> members.stream().allMatch(step -> step.order().contains(axis)))
              .toList();
      if (axes.isEmpty()) {
        return new Component(members, axes, List.of());
      }
      List<Component> inner =
          of(
              members,
              step ->
                  step.shape() == Step.Shape.CARRY && axes.containsAll(step.along())
                      ? step.reads().subList(0, 1)
                      : reads.apply(step));
      return new Component(
          inner.stream().flatMap(each -> each.steps().stream()).toList(), axes, inner);
    }
  }
}
