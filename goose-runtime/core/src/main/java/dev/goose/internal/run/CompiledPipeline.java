package dev.goose.internal.run;

import dev.goose.flow.Blueprint;
import dev.goose.internal.flow.Value;
import dev.goose.internal.program.CachedSteps;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Program;
import dev.goose.internal.storage.LruCache;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program, and the routes through it that runs have taken. Thread-safe. */
final class CompiledPipeline {
  private static final int MOST_REQUEST_PLANS = 16;

  final Program program;

  private final LruCache<RequestPlan.Request, RequestPlan> requestPlans =
      new LruCache<>(MOST_REQUEST_PLANS);

  private final LruCache<List<BitSet>, Guards> guards = new LruCache<>(MOST_REQUEST_PLANS);

  private CompiledPipeline(Program program) {
    this.program = program;
  }

  static CompiledPipeline of(Blueprint<?> blueprint, List<Value> overridden) {
    return blueprint.derived(
        overridden,
        CompiledPipeline.class,
        () -> new CompiledPipeline(Program.of(blueprint, overridden)));
  }

  /** As {@link #of(Blueprint, List)}, but no worker has to hold a task that a constant skips. */
  static CompiledPipeline of(
      Blueprint<?> blueprint, List<Value> overridden, List<@Nullable Object> constants) {
    CompiledPipeline plain = of(blueprint, overridden);
    BitSet skipped = plain.program.needsSkippedBy(constants);
    return skipped.isEmpty()
        ? plain
        : blueprint.derived(
            List.of(overridden, skipped),
            CompiledPipeline.class,
            () -> new CompiledPipeline(Program.of(blueprint, overridden, skipped)));
  }

  /** Returns the route for a request. Its sets are of ports, and must not be changed afterwards. */
  RequestPlan requestPlan(BitSet wanted, BitSet expected, BitSet held) {
    return requestPlan(
        new RequestPlan.Request(
            wanted, expected, held, CachedSteps.NONE, guards(wanted, wanted, held)));
  }

  /** As {@link Guards#of}. */
  Guards guards(BitSet wanted, BitSet served, BitSet held) {
    return program.conditions().isEmpty()
        ? Guards.NONE
        : guards.get(
            List.of(wanted, served, held), unused -> Guards.of(program, wanted, served, held));
  }

  RequestPlan requestPlan(RequestPlan.Request request) {
    return requestPlans.get(request, unused -> new RequestPlan(program, request));
  }
}
