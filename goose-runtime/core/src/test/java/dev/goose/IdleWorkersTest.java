package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Cost;
import dev.goose.optimise.PlanOptimiser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A plan is a hint, and making one holds up nothing else. */
@Timeout(120)
public class IdleWorkersTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Idle");

  /** Has the last word on the settings, so that another executor can be put to these tests. */
  protected Goose.Builder placed(Goose.Builder builder) {
    return builder.threads(4);
  }

  @Test
  void theCallsAfterAStuckOneAreMadeMeanwhileAndEachOnlyOnce() {
    checkCallsPassAStuckOne(Fixtures.builder(folder));
  }

  @Test
  void soTheyAreUnderAStorageBudgetIfNoTaskWritesFiles() {
    checkCallsPassAStuckOne(Fixtures.builder(folder).storageBudget(1 << 30));
  }

  private void checkCallsPassAStuckOne(Goose.Builder settings) {
    Probe probe = Probe.in(folder);
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(40));
    pipeline.task("list").each(keys).returns(in -> List.of(in.<Integer>get(0)));
    pipeline
        .task("slow")
        .each("list")
        .returns(
            in -> {
              int key = in.<List<Integer>>get(0).get(0);
              probe.log("slow " + key + ".");
              // Each of two keys ends only once a later one has been through all its steps.
              if (key == 5 || key == 20) {
                probe.await(key == 5 ? "both 20." : "both 39.");
              }
              return List.of(2 * key);
            });
    pipeline
        .task("both")
        .each("list")
        .each("slow")
        .returns(
            in -> {
              probe.log("both " + in.context().key() + ".");
              return in.<List<Integer>>get(0).get(0) + in.<List<Integer>>get(1).get(0);
            });
    Output<Object, Integer> sum =
        pipeline.task("sum").reduces("both").returns(in -> in.<Integer>get(0) + in.<Integer>get(1));

    assertThat(run(settings.optimiser(Fixtures.ONE_JOB), sum)).isEqualTo(3 * 780);
    assertThat(probe.lines()).hasSize(80);
    assertThat(probe.lines()).containsNoDuplicates();
  }

  @Test
  void aRunDoesNotWaitForTheEndOfAnothersLongJobs() throws Exception {
    Probe probe = Probe.in(folder);
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(4_000));
    var slow =
        pipeline
            .task("slow")
            .each(keys)
            .returns(
                in ->
                    probe.lines("served").isEmpty()
                        ? probe.log("began " + Gate.sleep(20))
                        : "hurried");
    var other = Blueprint.builder("Other");
    var quick = other.task("quick").returns(in -> probe.log("served"));
    var brief = CostAnnotator.constant(Cost.of(Cost.Dimension.TIME, 1e-6));

    try (Goose goose = placed(Fixtures.builder(folder).costs(brief)).build()) {
      var big = CompletableFuture.supplyAsync(() -> goose.run(pipeline.build().bind(), slow));
      while (probe.lines().size() < 40) {
        Thread.sleep(10);
      }
      goose.run(other.build().bind(), quick);

      assertThat((Map<?, ?>) big.get()).hasSize(4_000);
      assertThat(probe.lines("began").size()).isLessThan(500);
    }
  }

  @Test
  void aFirstRunFusesEachKeysDiamondUnlessToldNotTo() {
    pipeline
        .task("close")
        .each(pipeline.task("keys").returns(in -> Fixtures.range(8)))
        .returns(in -> 1);
    pipeline.task("fast").each("close").returns(in -> 1);
    pipeline.task("slow").each("close").returns(in -> 1);
    pipeline.task("returns").each("fast").each("slow").returns(in -> 1);
    Flow<Object> flow = pipeline.build().bind();
    try (Goose fusing = placed(Fixtures.builder(folder)).build();
        Goose plain = placed(Fixtures.builder(folder).withoutFusion()).build()) {
      assertThat(fusing.run(flow).explain()).contains("32 tasks in 8 jobs");
      assertThat(plain.run(flow).explain()).contains("32 tasks in 32 jobs");
    }
  }

  @Test
  void aSlowOptimiserHoldsUpNoOtherRunAndCanBeCancelled() throws Exception {
    CountDownLatch planning = new CountDownLatch(1);
    CountDownLatch interrupted = new CountDownLatch(1);
    PlanOptimiser stuck =
        (plan, cluster) -> {
          if (plan.graph().tasks() == 50) {
            planning.countDown();
            assertThrows(InterruptedException.class, new CountDownLatch(1)::await);
            interrupted.countDown();
          }
          return plan;
        };
    var each =
        pipeline
            .task("each")
            .each(pipeline.task("keys").returns(in -> Fixtures.range(50)))
            .returns(in -> 1);
    var other = Blueprint.builder("Other");
    Output<Object, Integer> one = other.task("one").returns(in -> 1);
    try (Goose goose = placed(Fixtures.builder(folder).optimiser(stuck)).build();
        Run<Object> slow = goose.open(pipeline.build().bind())) {
      var ended =
          CompletableFuture.supplyAsync(
              () -> assertThrows(CancellationException.class, () -> slow.get(each)));
      planning.await();

      assertThat(goose.run(other.build().bind(), one)).isEqualTo(1);
      slow.cancel();
      assertThat(ended.get()).hasMessageThat().contains("cancelled");
      interrupted.await();
    }
  }

  @Test
  void aRunThatATaskStartsFromAnotherThreadGetsACore() {
    var inner = Blueprint.builder("Inner");
    Output<Object, Integer> one = inner.task("one").returns(in -> 1);
    Flow<Object> flow = inner.build().bind();
    try (Goose goose = Fixtures.builder(folder).threads(1).build()) {
      Output<Object, Map<Integer, Integer>> outer =
          pipeline
              .task("outer")
              .each(pipeline.task("keys").returns(in -> List.of(1, 2)))
              .returns(in -> CompletableFuture.supplyAsync(() -> goose.run(flow, one)).join());

      assertThat(goose.run(pipeline.build().bind(), outer)).containsExactly(1, 1, 2, 1);
    }
  }

  @Test
  void soDoesOneThatTheTaskPollsForOnAPoolOfAFixedSize() {
    var inner = Blueprint.builder("Inner");
    Output<Object, Integer> one = inner.task("one").returns(in -> 1);
    Flow<Object> flow = inner.build().bind();
    var pool = new OneThreadExecutor();

    try (Goose goose = Fixtures.builder(folder).executor(pool).build()) {
      Output<Object, Integer> outer =
          pipeline
              .task("outer")
              .returns(
                  in -> {
                    var result = CompletableFuture.supplyAsync(() -> goose.run(flow, one));
                    while (!result.isDone()) {
                      Thread.sleep(10);
                    }
                    return result.get();
                  });
      assertThat(goose.run(pipeline.build().bind(), outer)).isEqualTo(1);
    }
  }

  @Test
  void soDoesOneThatNeedsAllTheCores() {
    var inner = Blueprint.builder("Inner");
    var first = inner.task("first").cpus(2).returns(in -> 1);
    Output<Object, Integer> two = inner.task("two").cpus(2).returns(first, one -> 2);
    Flow<Object> flow = inner.build().bind();
    try (Goose goose = Fixtures.builder(folder).threads(2).build()) {
      Output<Object, Integer> outer =
          pipeline
              .task("outer")
              .returns(in -> CompletableFuture.supplyAsync(() -> goose.run(flow, two)).join());

      assertThat(goose.run(pipeline.build().bind(), outer)).isEqualTo(2);
      assertThat(goose.run(flow, two)).isEqualTo(2);
    }
  }

  @Test
  void soDoesOneWhoseResultTheTaskReadsFromAPipe() throws IOException {
    var inner = Blueprint.builder("Inner");
    Output<Object, Integer> one = inner.task("one").returns(in -> 1);
    Flow<Object> flow = inner.build().bind();
    Pipe pipe = Pipe.open();
    try (Goose goose = Fixtures.builder(folder).threads(1).build();
        var source = pipe.source();
        var sink = pipe.sink()) {
      Output<Object, Integer> outer =
          pipeline
              .task("outer")
              .returns(
                  in -> {
                    new Thread(
                            new FutureTask<>(
                                () -> sink.write(ByteBuffer.allocate(goose.run(flow, one)))))
                        .start();
                    return source.read(ByteBuffer.allocate(8));
                  });

      assertThat(goose.run(pipeline.build().bind(), outer)).isEqualTo(1);
    }
  }

  @Test
  void aThreadThatIsAddedForARunStillKeepsToTheMachinesGpus() {
    AtomicInteger holders = new AtomicInteger();
    Output<Object, Integer> most =
        pipeline
            .task("most")
            .gpus(1)
            .returns(
                in -> {
                  int now = holders.incrementAndGet();
                  new CountDownLatch(1).await(600, TimeUnit.MILLISECONDS);
                  holders.decrementAndGet();
                  return now;
                });
    Flow<Object> flow = pipeline.build().bind();
    try (Goose goose = Fixtures.builder(folder).threads(1).gpus(1).build()) {
      var other = CompletableFuture.supplyAsync(() -> goose.run(flow, most));

      assertThat(List.of(goose.run(flow, most), other.join())).containsExactly(1, 1);
    }
  }

  private <T> T run(Goose.Builder builder, Output<Object, T> output) {
    try (Goose goose = placed(builder).build()) {
      return goose.run(pipeline.build().bind(), output);
    }
  }
}
