package dev.goose.random;

import dev.goose.annotations.Outcome;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.Missing.Failed;
import dev.goose.random.Missing.Skipped;
import dev.goose.random.Node.Call;
import dev.goose.random.Node.Condition;
import dev.goose.random.Node.Read;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The meaning of a pipeline: plain recursion from the outputs, which evaluates a call when it is
 * first needed. A value is what a task returned, or is {@link Missing}.
 */
final class SequentialEvaluation {
  /** The calls of tasks that have been made so far. */
  final Set<Call> calls = new LinkedHashSet<>();

  /** The task and keys of each failure so far, apart from those that rest on others. */
  final Set<String> failures = new LinkedHashSet<>();

  final Map<Call, Object> values = new HashMap<>();

  private final Map<Call, Integer> rounds = new HashMap<>();

  Object valueOf(Node output) {
    return valueOf(output, Map.of());
  }

  /** Takes a key for each of the node's axes, and ignores any others. */
  Object valueOf(Node node, Map<Node, Object> at) {
    Call call = node.at(at);
    if (!values.containsKey(call)) {
      Object value = evaluate(node, at);
      values.put(call, value instanceof Failed failed ? failed.through(node) : value);
    }
    return values.get(call);
  }

  /** Returns null if a condition holds. */
  Missing ask(Condition condition, Map<Node, Object> at) {
    Object flag = valueOf(condition.flag(), at);
    if (condition.orFailed()
        && (flag == null || (flag instanceof Failed failed && !failed.fatal()))) {
      return null;
    } else if (flag == null) {
      return fail(condition.flag().at(at)).through(condition.flag());
    } else if (flag instanceof Missing missing) {
      return missing;
    }
    return flag.equals(condition.wanted()) ? null : new Skipped(Set.of(condition.flag()));
  }

  /** Returns the keys of a collection, or none if it is missing. */
  List<?> keysOf(Node collection, Map<Node, Object> at) {
    Object value = valueOf(collection, at);
    if (value instanceof Map<?, ?> map) {
      return List.copyOf(map.keySet());
    }
    return value instanceof List<?> list ? list : List.of();
  }

  /** Returns the rounds that a loop begins. */
  List<Integer> roundsOf(Node loop, Map<Node, Object> at) {
    valueOf(loop, at);
    return IntStream.rangeClosed(1, rounds.getOrDefault(loop.at(at), 0)).boxed().toList();
  }

  static Map<Node, Object> with(Map<Node, Object> at, Node axis, Object key) {
    Map<Node, Object> more = new HashMap<>(at);
    more.put(axis, key);
    return more;
  }

  private Object evaluate(Node node, Map<Node, Object> at) {
    for (Condition condition : node.conditions) {
      Missing missing = ask(condition, at);
      if (missing != null) {
        return missing;
      }
    }
    return switch (node.role) {
      case CONSTANT -> node.constant;
      case COPY -> read(node.reads.get(0), at);
      case FED -> fed(node, at);
      case GATHER -> gather(node, at);
      case FOLD -> fold(node, at);
      case LOOP -> loop(node, at);
      case PART, TASK -> call(node, at);
      case ROUNDS -> throw new AssertionError(node);
    };
  }

  private Object call(Node node, Map<Node, Object> at) {
    List<Object> read = node.reads.stream().map(each -> read(each, at)).toList();
    Missing missing = Missing.among(read);
    if (missing != null) {
      return missing;
    } else if (node.role == Node.Role.PART) {
      return ((List<?>) read.get(0)).get(node.name.endsWith("0") ? 0 : 1);
    }
    int arguments = (int) node.reads.stream().filter(each -> each.mode() != Mode.AFTER).count();
    Call call = node.at(at);
    calls.add(call);
    Object result = TaskCode.of(node.def).compute(call.keys(), read.subList(0, arguments));
    return result == TaskCode.THROWS ? fail(call) : result;
  }

  private Object read(Read read, Map<Node, Object> at) {
    Node source = read.source();
    Object value = read.mode() == Mode.PREVIOUS ? previous(read, at) : valueOf(source, at);
    if (value instanceof Skipped) {
      return read.optional() || read.mode() == Mode.AFTER ? Optional.empty() : value;
    } else if (value instanceof Failed failed) {
      if (read.mode() != Mode.PAIRED_OUTCOME) {
        return failed;
      } else if (failed.fatal()) {
        return new Failed(failed.fatalCalls(), failed.fatalCalls());
      }
      value = new Outcome.Failure<>(source.name, List.of(), null);
    } else if (read.mode() == Mode.PAIRED_OUTCOME) {
      value = new Outcome.Success<>(value);
    } else if (read.mode() == Mode.ELEMENT) {
      value = at.get(source);
    } else if (read.mode() == Mode.MAP_VALUE) {
      value = ((Map<?, ?>) value).get(at.get(source));
    }
    return read.optional() ? Optional.ofNullable(value) : value;
  }

  private Object previous(Read read, Map<Node, Object> at) {
    List<?> keys = keysOf(read.along(), at);
    int position = keys.indexOf(at.get(read.along()));
    return position == 0
        ? valueOf(read.source(), at)
        : valueOf(read.state().get(), with(at, read.along(), keys.get(position - 1)));
  }

  private Object gather(Node node, Map<Node, Object> at) {
    Missing missing = missingAxis(node, at);
    if (missing != null) {
      return missing;
    }
    Object map = over(node.gathered, at, keys -> read(node.reads.get(0), keys));
    return map instanceof Skipped ? Map.of() : map;
  }

  private Object fold(Node node, Map<Node, Object> at) {
    List<Object> waits = new ArrayList<>();
    node.reads.stream().skip(1).forEach(after -> waits.add(read(after, at)));
    List<Object> leaves = new ArrayList<>();
    over(node.gathered, at, keys -> leaves.add(read(node.reads.get(0), keys)));
    List<Object> kept = leaves.stream().filter(leaf -> !(leaf instanceof Skipped)).toList();
    waits.addAll(kept.isEmpty() ? leaves : kept);
    Missing axis = missingAxis(node, at);
    waits.add(axis == null && leaves.isEmpty() ? fail(node.at(at)) : axis);
    Missing missing = Missing.among(waits);
    return missing != null
        ? missing
        : kept.stream().map(String.class::cast).collect(Collectors.joining("+"));
  }

  private Missing missingAxis(Node node, Map<Node, Object> at) {
    return Missing.among(node.gathered.stream().map(axis -> valueOf(axis, at)).toList());
  }

  /**
   * Returns nested maps of what is not skipped. One that has a failure, or only skips, is missing.
   */
  private Object over(
      List<Node> axes, Map<Node, Object> at, Function<Map<Node, Object>, Object> leaf) {
    if (axes.isEmpty()) {
      return leaf.apply(at);
    }
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Object key : keysOf(axes.get(0), at)) {
      map.put(key, over(axes.subList(1, axes.size()), with(at, axes.get(0), key), leaf));
    }
    if (!map.values().stream().allMatch(Skipped.class::isInstance)) {
      map.values().removeIf(Skipped.class::isInstance);
    }
    Missing missing = Missing.among(map.values());
    return missing != null ? missing : map;
  }

  private Object loop(Node loop, Map<Node, Object> at) {
    if (read(loop.reads.get(0), at) instanceof Missing first) {
      return first;
    }
    List<Node> parts = loop.rounds.round;
    for (int round = 1; round <= loop.def.use().limit(); round++) {
      rounds.put(loop.at(at), round);
      Map<Node, Object> inside = with(at, loop.rounds, round);
      Object output = valueOf(parts.get(0), inside);
      Object until = valueOf(parts.get(1), inside);
      List<Object> all = new ArrayList<>();
      all.add(output);
      all.add(until);
      parts.stream().skip(2).forEach(effect -> all.add(read(new Read(effect, Mode.AFTER), inside)));
      Missing missing = Missing.among(all);
      if (missing != null) {
        return missing;
      } else if (!Boolean.FALSE.equals(until)) {
        return until == null ? fail(parts.get(1).at(inside)) : output;
      }
    }
    return fail(loop.at(at));
  }

  private Object fed(Node input, Map<Node, Object> at) {
    Node axis = input.axes.get(input.axes.size() - 1);
    int round = (Integer) at.get(axis);
    return round == 1
        ? read(input.reads.get(0), at)
        : valueOf(axis.round.get(0), with(at, axis, round - 1));
  }

  private Failed fail(Call call) {
    failures.add(call.id());
    return new Failed(call.id());
  }
}
