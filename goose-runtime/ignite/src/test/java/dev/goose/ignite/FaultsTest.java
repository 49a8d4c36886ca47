package dev.goose.ignite;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.Run;
import dev.goose.TaskFailedException;
import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.WorkLog;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Workers are killed, frozen and replaced. Each test starts with two. */
@Timeout(900)
class FaultsTest {
  private static final ExecutorService CALLERS = Executors.newCachedThreadPool();
  private static SharedCluster shared;

  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("Faults");

  /** Stands for a table, of which nothing is known until it is computed. */
  private static final class Rows extends Deferred {
    private final long content;

    Rows(long content) {
      this.content = content;
    }

    @Override
    public Collection<?> sources() {
      return List.of();
    }

    @Override
    public Held hold(Demand demand, List<Lease> sources, WorkLog journal) {
      return new Held(this, Lease.over(sources));
    }

    @Override
    public long checksum(Set<String> view) {
      return content;
    }

    @Override
    public Reopener save(Path file) {
      long saved = content;
      return unused -> new Rows(saved);
    }
  }

  @BeforeAll
  static void start() {
    shared = new SharedCluster(IgniteCluster.PATIENCE);
  }

  @AfterAll
  static void stop() {
    shared.stop();
  }

  @BeforeEach
  void twoWorkers() {
    shared.topUp(2);
  }

  @Test
  void aKillAtARandomMomentNeverChangesTheValue() throws Exception {
    Output<Object, BigInteger> total = layers();
    var flow = pipeline.build().bind();
    BigInteger expected;
    try (Goose local = Fixtures.builder(folder).threads(8).build()) {
      expected = local.run(flow, total);
    }
    for (int seed = 0; seed < Integer.getInteger("goose.kills", 2); seed++) {
      Random random = new Random(seed * 7919L);
      shared.topUp(2);
      try (Goose goose =
          Fixtures.builder(folder)
              .optimiser(Fixtures.randomFusion(seed))
              .executor(shared)
              .build()) {
        goose.run(flow, Output.named("keys")); // Ships the classes, so the moment falls in the run.
        Future<BigInteger> result = CALLERS.submit(() -> goose.run(flow, total));
        Thread.sleep(50 + random.nextInt(700));
        assertThat(result.isDone()).isFalse();
        shared.kill(shared.living().get(random.nextInt(2)));

        assertThat(result.get()).isEqualTo(expected);
      }
    }
  }

  @Test
  void aLostValueIsMadeAgainThroughPrunedAncestorsButNoEffectIs() throws InterruptedException {
    Probe probe = Probe.in(folder);
    var a = pipeline.task("a").returns(in -> probe.log("a"));
    var write = pipeline.task("write").reads(a).performs(in -> probe.log("write"));
    var b = pipeline.task("b").reads(a).after(write).returns(in -> probe.log("b"));
    var where = pipeline.task("where").reads(b).returns(in -> ProcessHandle.current().pid());
    var c = pipeline.task("c").reads(b).returns(in -> in.get(0) + "c");

    try (Goose goose = goose();
        Run<Object> run = goose.open(pipeline.build().bind(), where, c)) {
      shared.kill(shared.process((Long) run.get(where)));

      assertThat(run.get(c)).isEqualTo("bc");
      assertThat(probe.lines()).containsExactly("a", "write", "b", "a", "b").inOrder();
    }
  }

  @Test
  void aValueOrTableThatComesOutDifferentlyAfterItWasUsedFailsTheRunByName() throws Exception {
    var clock = pipeline.task("clock").returns(in -> "at " + System.nanoTime());
    var shifty = pipeline.task("shifty").returns(in -> new Rows(System.nanoTime()));
    var steady = pipeline.task("steady").returns(in -> new Rows(7));
    List<Output<Object, Integer>> first = new ArrayList<>();
    List<Output<Object, Integer>> second = new ArrayList<>();
    for (Output<Object, ?> source : List.<Output<Object, ?>>of(clock, shifty, steady)) {
      first.add(pipeline.task("first").reads(source).returns(in -> 1));
      second.add(pipeline.task("second").reads(source).returns(in -> 2));
    }
    shared.kill(shared.living().get(0));
    shared.topUp(1);

    try (Goose goose = goose();
        Run<Object> run = goose.open(pipeline.build().bind())) {
      first.forEach(run::get);
      shared.kill(shared.living().get(0));
      shared.topUp(2);

      assertThat(run.get(second.get(2))).isEqualTo(2);
      for (int i = 0; i < 2; i++) {
        Output<Object, Integer> reader = second.get(i);
        var failure = assertThrows(TaskFailedException.class, () -> run.get(reader));
        assertThat(failure.task()).isEqualTo(i == 0 ? "clock" : "shifty");
        assertThat(failure).hasMessageThat().contains("came out differently");
      }
    }
  }

  @Test
  void aWorkerThatLeavesFailsNoTaskAndRepairsTakeTurnsOnAGpu() throws Exception {
    Probe probe = Probe.in(folder);
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(8));
    var model =
        pipeline
            .task("model")
            .each(keys)
            .gpus(1)
            .returns(
                in ->
                    probe.within(
                        "gpu" + ProcessHandle.current().pid(),
                        1,
                        () -> {
                          Thread.sleep(30);
                          return probe.log("model " + in.get(0));
                        }));
    var all =
        pipeline
            .task("all")
            .reads(model)
            .returns(
                in -> {
                  probe.log("on " + ProcessHandle.current().pid());
                  Thread.sleep(probe.lines("on ").size() == 1 ? 60_000 : 0);
                  return in.<Map<?, ?>>get(0).size();
                });

    try (Goose goose = goose()) {
      Future<Object> result = CALLERS.submit(() -> goose.run(pipeline.build().bind(), all));
      Process leaving = shared.process(pidIn(probe.await("on ")));
      leaving.getOutputStream().close();

      assertThat(result.get()).isEqualTo(8);
      leaving.waitFor();
    }
    assertThat(probe.lines("model").size()).isGreaterThan(8);
    assertThat(probe.lines("crowded")).isEmpty();
  }

  @Test
  void anEffectOnALostWorkerIsRepeatedOnlyIfItAllowsRetries() throws Exception {
    Probe probe = Probe.in(folder);
    List<Output<Object, Void>> effects =
        List.of(0, 1).stream()
            .map(
                retries ->
                    pipeline
                        .task("effect" + retries)
                        .retries(retries)
                        .performs(
                            in -> {
                              probe.log(in.context().task() + " " + ProcessHandle.current().pid());
                              return in.context().attempt() == 1 ? probe.await("never") : null;
                            }))
            .toList();
    var flow = pipeline.build().bind();

    try (Goose goose = goose()) {
      Future<?> once = CALLERS.submit(() -> goose.run(flow, effects.get(0)));
      shared.kill(shared.process(pidIn(probe.await("effect0"))));
      assertThat(assertThrows(ExecutionException.class, once::get))
          .hasCauseThat()
          .hasMessageThat()
          .containsMatch("'effect0' failed on worker-\\d+.*only if it allows retries");

      // The last worker dies too, and the run waits for one that joins.
      Future<?> twice = CALLERS.submit(() -> goose.run(flow, effects.get(1)));
      shared.kill(shared.process(pidIn(probe.await("effect1"))));
      shared.topUp(1);
      twice.get();
    }
    assertThat(probe.lines("effect0")).hasSize(1);
    assertThat(probe.lines("effect1")).hasSize(2);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGSTOP")
  void aFrozenWorkerIsDroppedAndItsWorkDoneElsewhere() throws Exception {
    Probe probe = Probe.in(folder);
    var slow =
        pipeline
            .task("slow")
            .returns(
                in -> {
                  probe.log("on " + ProcessHandle.current().pid());
                  return probe.await("go");
                });

    try (Goose goose = goose()) {
      Future<Object> result = CALLERS.submit(() -> goose.run(pipeline.build().bind(), slow));
      Process frozen = shared.process(pidIn(probe.await("on ")));
      try {
        assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + frozen.pid()).start().waitFor())
            .isEqualTo(0);
        probe.log("go");

        assertThat(result.get()).isEqualTo("go");
        assertThat(probe.lines("on ")).hasSize(2);
      } finally {
        shared.kill(frozen);
      }
    }
  }

  @Test
  void withNoWorkerLeftARunFailsOnceItsPatienceIsOut() throws Exception {
    SharedCluster own = new SharedCluster(Duration.ofSeconds(1));
    Probe probe = Probe.in(folder);
    var stuck = pipeline.task("stuck").returns(in -> probe.log("started") + probe.await("never"));
    var flow = pipeline.build().bind();

    try (Goose goose = Fixtures.builder(folder).executor(own.cluster).build()) {
      assertThat(assertThrows(GooseException.class, () -> goose.run(flow)))
          .hasMessageThat()
          .contains("No worker joined within 1 s");
      own.topUp(1);
      Future<?> result = CALLERS.submit(() -> goose.run(flow, stuck));
      probe.await("started");
      own.kill(own.living().get(0));

      Throwable failure = assertThrows(ExecutionException.class, result::get).getCause();
      assertThat(failure).isInstanceOf(GooseException.class);
      assertThat(failure).hasMessageThat().contains("No worker is left");
    }
  }

  /** Declares layers of files and numbers, each of which reads all of the one before. */
  private Output<Object, BigInteger> layers() {
    var keys = pipeline.task("keys").returns(in -> Fixtures.range(12));
    // A long would go to the driver, and never be lost.
    Output<Object, BigInteger> sum = pipeline.task("seed").returns(in -> BigInteger.ONE);
    for (int layer = 0; layer < 6; layer++) {
      var file =
          pipeline
              .task("file")
              .each(keys)
              .reads(sum)
              .writesFiles()
              .returns(
                  in -> {
                    Thread.sleep(50);
                    DataFile made = in.scratch().create("number");
                    Files.writeString(
                        made.path(),
                        Long.toString(in.<BigInteger>get(1).longValue() * 31 + in.<Integer>get(0)));
                    return made;
                  });
      var number = pipeline.task("number").each(file).returns(in -> read(in.get(0)));
      sum =
          pipeline.task("sum").reduces(number).returns(in -> in.<BigInteger>get(0).add(in.get(1)));
    }
    return sum;
  }

  private Goose goose() {
    return Fixtures.builder(folder).optimiser(Fixtures.UNFUSED).executor(shared).build();
  }

  private static BigInteger read(DataFile file) throws IOException {
    return new BigInteger(Files.readString(file.path()));
  }

  private static long pidIn(String line) {
    return Long.parseLong(line.substring(line.indexOf(' ') + 1));
  }
}
