package dev.goose.random;

import static dev.goose.random.SequentialEvaluation.with;

import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.Missing.Failed;
import dev.goose.random.Node.Call;
import dev.goose.random.Node.Condition;
import dev.goose.random.Node.Read;
import dev.goose.random.Node.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The most that a run may do. It culls whole tasks, and keys only where they pair, so it may make
 * calls that a sequential evaluation would not.
 *
 * <p>This walks from the outputs to every call that they could read, and carries the conditions on
 * the way that do not hold. A call is permitted if it is reached with none, or with none that the
 * engine is expected to know of by then.
 */
final class PermittedCalls {
  /** The task and keys of each call that may be made. */
  final Set<String> calls = new HashSet<>();

  /** The failures that may end the run though no key reads them, as in an empty fan-out. */
  final Set<String> unreadFailures = new HashSet<>();

  private final SequentialEvaluation meaning = new SequentialEvaluation();
  private final Map<Node, Set<Node>> upstream = new HashMap<>();
  private final Set<Node> flags = new HashSet<>();
  private final Map<List<Node>, Boolean> excused = new HashMap<>();
  private final Map<Call, List<Route>> visited = new HashMap<>();

  /**
   * How a call was reached.
   *
   * @param sparing the conditions that should still keep it from running
   * @param wanted whether every condition on the way held
   * @param keyless whether the way led through a fan-out without keys
   */
  private record Route(Set<Node> sparing, boolean wanted, boolean keyless) {
    Route past(Node flag) {
      Set<Node> more = new HashSet<>(sparing);
      more.add(flag);
      return new Route(more, false, keyless);
    }

    boolean covers(Route other) {
      return other.sparing.containsAll(sparing)
          && (!other.wanted || (wanted && (keyless || !other.keyless)));
    }
  }

  PermittedCalls(List<Node> outputs) {
    for (Node output : outputs) {
      output.upstream().forEach(node -> upstream.computeIfAbsent(node, Node::upstream));
    }
    upstream.keySet().forEach(node -> node.conditions.forEach(each -> flags.add(each.flag())));
    outputs.forEach(output -> visit(output, Map.of(), new Route(Set.of(), true, false)));
  }

  Set<Node> nodes() {
    return upstream.keySet();
  }

  /** Returns every failure that a run could meet. */
  Set<String> failures() {
    return meaning.failures;
  }

  private void visit(Node node, Map<Node, Object> at, Route from) {
    Set<Node> sparing =
        from.sparing().stream().filter(flag -> !isExcused(node, flag)).collect(Collectors.toSet());
    Route route = new Route(sparing, from.wanted(), from.keyless() || !hasKeys(node, at));
    List<Route> earlier = visited.computeIfAbsent(node.at(at), call -> new ArrayList<>());
    if (earlier.stream().noneMatch(each -> each.covers(route))) {
      earlier.add(route);
      if (hasKeys(node, at) && sparing.isEmpty()) {
        permit(node, at, route);
      }
      if (node.role == Role.FOLD && hasKeys(node, at) && !sparing.isEmpty()) {
        noteIfEmpty(node, at);
      }
      visitReads(node, at, visitConditions(node, at, route));
    }
  }

  private void permit(Node node, Map<Node, Object> at, Route route) {
    noteIfUnread(meaning.valueOf(node, at), route);
    if (meaning.calls.contains(node.at(at))) {
      calls.add(node.at(at).id());
    }
  }

  private void noteIfUnread(Object value, Route route) {
    if (value instanceof Failed failed && route.wanted() && (route.keyless() || failed.fatal())) {
      unreadFailures.addAll(failed.calls());
    }
  }

  /** No call finds that a fold has no keys, so nothing spares that failure. */
  private void noteIfEmpty(Node fold, Map<Node, Object> at) {
    if (fold.gathered.stream().anyMatch(axis -> meaning.keysOf(axis, at).isEmpty())) {
      meaning.failures.add(fold.at(at).id());
    }
  }

  private Route visitConditions(Node node, Map<Node, Object> at, Route from) {
    Route route = from;
    for (Condition condition : node.conditions) {
      visit(condition.flag(), at, route);
      Missing unmet = hasKeys(condition.flag(), at) ? meaning.ask(condition, at) : null;
      if (unmet != null) {
        noteIfUnread(unmet, route);
        route = route.past(condition.flag());
      }
    }
    return route;
  }

  private void visitReads(Node node, Map<Node, Object> at, Route route) {
    node.gathered.forEach(collection -> visit(collection, at, route));
    if (node.role == Role.LOOP) {
      List<?> rounds = hasKeys(node, at) ? meaning.roundsOf(node, at) : List.of();
      forKeys(
          node.rounds,
          rounds,
          at,
          inside -> node.rounds.round.forEach(each -> visit(each, inside, route)));
    }
    for (Read read : node.reads) {
      boolean gathers = read.equals(node.reads.get(0)) && !node.gathered.isEmpty();
      over(gathers ? node.gathered : List.of(), at, keys -> visit(read.source(), keys, route));
      if (read.mode() == Mode.PREVIOUS) {
        over(List.of(read.along()), at, keys -> visit(read.state().get(), keys, route));
      }
    }
  }

  private void over(List<Node> axes, Map<Node, Object> at, Consumer<Map<Node, Object>> leaf) {
    if (axes.isEmpty()) {
      leaf.accept(at);
    } else {
      Node axis = axes.get(0);
      List<?> keys = hasKeys(axis, at) ? meaning.keysOf(axis, at) : List.of();
      forKeys(axis, keys, at, inner -> over(axes.subList(1, axes.size()), inner, leaf));
    }
  }

  /** An axis without keys is passed once, since what does not have that axis may still run. */
  private static void forKeys(
      Node axis, List<?> keys, Map<Node, Object> at, Consumer<Map<Node, Object>> action) {
    keys.forEach(key -> action.accept(with(at, axis, key)));
    if (keys.isEmpty()) {
      action.accept(with(at, axis, null));
    }
  }

  private static boolean hasKeys(Node node, Map<Node, Object> at) {
    return node.axes.stream().allMatch(axis -> at.get(axis) != null);
  }

  /** Returns whether a node may run without regard to a condition of those that read it. */
  private boolean isExcused(Node node, Node flag) {
    return excused.computeIfAbsent(
        List.of(node, flag),
        pair ->
            feedsAnEarlierCondition(node, flag)
                || lacksTheAxesOfTwoConditions(node, flag)
                || feedsAStateOrLoop(node, flag));
  }

  private boolean feedsAnEarlierCondition(Node node, Node flag) {
    return flags.stream().anyMatch(other -> other.order <= flag.order && restsOn(other, node));
  }

  private boolean lacksTheAxesOfTwoConditions(Node node, Node flag) {
    return !node.axes.containsAll(flag.axes)
        && upstream.keySet().stream()
                .filter(reader -> restsOn(reader, node))
                .flatMap(reader -> reader.conditions.stream())
                .filter(condition -> !node.axes.containsAll(condition.flag().axes))
                .distinct()
                .count()
            > 1;
  }

  private boolean feedsAStateOrLoop(Node node, Node flag) {
    for (Node reader : upstream.keySet()) {
      if (flag.isInside(reader) && restsOn(reader, node)) {
        return true;
      }
      for (Read read : reader.reads) {
        if (read.mode() == Mode.PREVIOUS
            && flag.axes.contains(read.along())
            && (restsOn(read.state().get(), node) || restsOn(read.source(), node))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean restsOn(Node reader, Node source) {
    return upstream.get(reader).contains(source);
  }
}
