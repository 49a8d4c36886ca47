package dev.goose.random;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Why a call has no value. */
sealed interface Missing {
  /** It was skipped, by one of these conditions. */
  record Skipped(Set<Node> flags) implements Missing {}

  /**
   * It failed, or rests on calls that did.
   *
   * @param calls the task and keys of each
   * @param fatalCalls those that have passed through a value without keys, which no outcome takes
   */
  record Failed(Set<String> calls, Set<String> fatalCalls) implements Missing {
    Failed(String call) {
      this(Set.of(call), Set.of());
    }

    boolean fatal() {
      return !fatalCalls.isEmpty();
    }

    /** Returns what it is once it is the value of a node. */
    Failed through(Node node) {
      return node.axes.isEmpty() ? new Failed(calls, calls) : this;
    }
  }

  /** Returns all the failures among some values as one, or else all the skips, or else null. */
  static Missing among(Collection<?> values) {
    List<Failed> failures = only(Failed.class, values);
    if (!failures.isEmpty()) {
      Set<String> calls = new HashSet<>();
      failures.forEach(failure -> calls.addAll(failure.calls()));
      Set<String> fatalCalls = new HashSet<>();
      failures.forEach(failure -> fatalCalls.addAll(failure.fatalCalls()));
      return new Failed(calls, fatalCalls);
    }
    Set<Node> flags = new HashSet<>();
    only(Skipped.class, values).forEach(skipped -> flags.addAll(skipped.flags()));
    return flags.isEmpty() ? null : new Skipped(flags);
  }

  private static <T> List<T> only(Class<T> type, Collection<?> values) {
    return values.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
