package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Outcome;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Retries, timeouts and needs hold for their own task, whatever it is fused with. */
@Timeout(60)
class LimitsTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("P");
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final Gauge gauge = new Gauge();

  @Test
  void aRetryRepeatsOnlyItsOwnTaskAfterAGrowingPause() {
    List<Long> starts = new CopyOnWriteArrayList<>();
    var before = pipeline.task("before").returns(in -> ran.add("before"));
    var flaky =
        pipeline
            .task("flaky")
            .reads(before)
            .retries(2)
            .returns(
                in -> {
                  starts.add(System.nanoTime());
                  if (in.context().attempt() < 3) {
                    throw new IOException();
                  }
                  return in.get(0);
                });

    assertThat(run(builder().backOff(Duration.ofMillis(20)).optimiser(Fixtures.ONE_JOB), flaky))
        .isEqualTo(true);
    assertThat(ran).containsExactly("before");
    assertThat(starts.get(1) - starts.get(0)).isAtLeast(20_000_000L);
    assertThat(starts.get(2) - starts.get(1)).isAtLeast(40_000_000L);
  }

  @Test
  void aPauseLeavesItsThreadToOtherJobs() {
    var flaky =
        pipeline
            .task("flaky")
            .retries(1)
            .returns(in -> failIf(in.context().attempt() == 1, "flaky"));
    var other = pipeline.task("other").returns(in -> ran.add("other"));
    var both = pipeline.task("both").reads(flaky).reads(other).returns(in -> 1);

    run(builder().threads(1).backOff(Duration.ofMillis(200)).optimiser(Fixtures.UNFUSED), both);

    assertThat(ran).containsExactly("flaky", "other", "flaky").inOrder();
  }

  @Test
  void theLastAttemptsFailureStands() {
    var broken =
        pipeline
            .task("broken")
            .retries(2)
            .returns(in -> failIf(true, "try " + in.context().attempt()));

    assertThat(assertThrows(TaskFailedException.class, () -> run(builder(), broken)))
        .hasMessageThat()
        .endsWith("try 3");
    assertThat(ran).hasSize(3);
  }

  @Test
  void aTimeoutEndsOnlyItsOwnTaskEvenOneThatIgnoresInterruption() {
    Gate never = new Gate();
    var keys = pipeline.task("keys").returns(in -> List.of("stuck", "fine"));
    var untimed = pipeline.task("untimed").each(keys).returns(in -> Gate.sleep(400));
    var timed =
        pipeline
            .task("timed")
            .each(keys)
            .each(untimed)
            .timeout(Duration.ofMillis(300))
            .returns(in -> in.get(0).equals("stuck") ? never.passIgnoringInterrupts() : "ok");
    Output<Object, Map<String, Outcome<String>>> all =
        pipeline.task("all").outcomes(timed).returns(in -> in.get(0));

    Map<String, Outcome<String>> outcomes = run(builder().optimiser(Fixtures.ONE_JOB), all);
    never.open();

    Throwable cause = ((Outcome.Failure<String>) outcomes.get("stuck")).cause();
    assertThat(outcomes.get("fine").value()).isEqualTo("ok");
    assertThat(cause).isInstanceOf(TimeoutException.class);
    assertThat(cause).hasMessageThat().contains("300 ms");
    assertThat(List.of(cause.getStackTrace()).toString()).contains("passIgnoringInterrupts");
  }

  @Test
  void aLimitOnConcurrencyHoldsInsideAJobAndSparesItsNeighbours() {
    CyclicBarrier allAtOnce = new CyclicBarrier(4);
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(4));
    var free =
        pipeline.task("free").each(keys).returns(in -> allAtOnce.await(20, TimeUnit.SECONDS));
    pipeline.task("capped").each(free).maxConcurrent(2).returns(gauge.holding(1));

    try (Goose goose = builder().build()) {
      assertThat(goose.run(pipeline.build().bind()).explain()).contains("4 jobs: free > capped");
    }
    assertThat(gauge.peak.get()).isAtMost(2);
  }

  @Test
  void aLimitOnConcurrencyHoldsAcrossUsesOfASubPipeline() {
    Blueprint.Builder<Object> inner = Blueprint.builder("Inner");
    inner.task("capped").each(inner.input("keys")).maxConcurrent(1).returns(gauge.holding(1));
    Blueprint<Object> sub = inner.build();
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(10));
    var one = pipeline.task("one").reads(keys).uses(sub, "keys").output("capped");
    var two = pipeline.task("two").reads(keys).uses(sub, "keys").output("capped");

    run(builder(), pipeline.task("both").returns(one, two, List::of));

    assertThat(gauge.peak.get()).isEqualTo(1);
  }

  @Test
  void producersDoNotPileUpBehindALimit() {
    AtomicInteger waiting = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(100));
    var load =
        pipeline
            .task("load")
            .each(keys)
            .returns(in -> most.accumulateAndGet(waiting.incrementAndGet(), Math::max));
    var capped =
        pipeline
            .task("capped")
            .each(load)
            .maxConcurrent(1)
            .returns(
                in -> {
                  Thread.sleep(1);
                  return waiting.decrementAndGet();
                });

    run(builder(), capped);

    assertThat(most.get()).isAtMost(8);
  }

  @Test
  void coresAreNeverOversubscribed() {
    assertThat(peakOfMixedLoad(task -> task.cpus(3), 3, 1)).isAtMost(4);
  }

  @Test
  void memoryIsNeverOversubscribed() {
    assertThat(peakOfMixedLoad(task -> task.memory(400), 400, 0)).isAtMost(800);
  }

  @Test
  void gpusAreNeverOversubscribed() {
    assertThat(peakOfMixedLoad(task -> task.gpus(1).requires("cuda"), 1, 0)).isEqualTo(1);
  }

  @Test
  void aTaskThatNoWorkerCanHoldFailsBeforeAnythingRuns() {
    var first = pipeline.task("first").returns(in -> ran.add("first"));
    var outputs =
        List.of(
            pipeline.task("wide").reads(first).cpus(5).returns(in -> 1),
            pipeline.task("large").reads(first).memory(1001).returns(in -> 1),
            pipeline.task("twoGpus").reads(first).gpus(2).returns(in -> 1),
            pipeline.task("picky").reads(first).requires("ssd").returns(in -> 1));
    Flow<Object> flow = pipeline.build().bind();

    try (Goose goose = builder().build()) {
      for (var output : outputs) {
        assertThat(assertThrows(GooseException.class, () -> goose.run(flow, output)))
            .hasMessageThat()
            .startsWith("No worker can hold task '" + output + "'");
      }
      assertThat(ran).isEmpty();
      assertThat(goose.run(flow, first)).isEqualTo(true);
    }
  }

  private int peakOfMixedLoad(UnaryOperator<TaskBuilder<Object>> needs, int heavy, int light) {
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(20));
    var before = pipeline.task("before").each(keys).returns(gauge.holding(light));
    var needy = needs.apply(pipeline.task("needy")).each(before).returns(gauge.holding(heavy));
    var after = pipeline.task("after").each(needy).returns(gauge.holding(light));
    assertThat((Map<?, ?>) run(builder(), after)).hasSize(20);
    return gauge.peak.get();
  }

  private Goose.Builder builder() {
    return Fixtures.builder(folder).threads(4).memory(1000).gpus(1).labels("cuda");
  }

  private <T> T run(Goose.Builder builder, Output<Object, T> output) {
    try (Goose goose = builder.build()) {
      return goose.run(pipeline.build().bind(), output);
    }
  }

  private Object failIf(boolean fail, String message) throws IOException {
    ran.add(message);
    if (fail) {
      throw new IOException(message);
    }
    return message;
  }

  private static final class Gauge {
    final AtomicInteger level = new AtomicInteger();
    final AtomicInteger peak = new AtomicInteger();

    Body holding(int amount) {
      return in -> {
        peak.accumulateAndGet(level.addAndGet(amount), Math::max);
        Thread.sleep(3);
        return level.addAndGet(-amount);
      };
    }
  }
}
