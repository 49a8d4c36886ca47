package dev.goose.internal.optimise;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Plans side by side, in the caller's pool, and so within any time limit that it has. */
public final class Parallel {
  private Parallel() {}

  /** Throws the first item's fault as it was. A stream would throw any, wrapped in another. */
  public static <A, B> List<B> map(List<A> items, Function<A, B> work) {
    List<Supplier<B>> outcomes = items.parallelStream().map(item -> outcome(item, work)).toList();
    return outcomes.stream().map(Supplier::get).toList();
  }

  private static <A, B> Supplier<B> outcome(A item, Function<A, B> work) {
    try {
      B result = work.apply(item);
      return () -> result;
    } catch (RuntimeException e) {
      return () -> {
        throw e;
      };
    }
  }
}
