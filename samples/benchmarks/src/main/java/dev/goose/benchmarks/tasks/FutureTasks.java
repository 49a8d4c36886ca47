package dev.goose.benchmarks.tasks;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Tasks as {@link CompletableFuture}s on a pool. */
public record FutureTasks(Executor pool) implements Shape.Framework<CompletableFuture<Integer>> {
  @Override
  public CompletableFuture<Integer> source() {
    return CompletableFuture.supplyAsync(() -> 1, pool);
  }

  @Override
  public CompletableFuture<Integer> increment(CompletableFuture<Integer> value) {
    return value.thenApplyAsync(n -> n + 1, pool);
  }

  @Override
  public CompletableFuture<Integer> add(
      CompletableFuture<Integer> left, CompletableFuture<Integer> right) {
    return left.thenCombineAsync(right, Integer::sum, pool);
  }

  @Override
  public CompletableFuture<Integer> sum(List<CompletableFuture<Integer>> values) {
    return CompletableFuture.allOf(values.toArray(CompletableFuture<?>[]::new))
        .thenApplyAsync(done -> values.stream().mapToInt(CompletableFuture::join).sum(), pool);
  }
}
