package dev.goose;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.DataFile;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.graph.Node;
import dev.goose.report.Profile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tasks with {@code cpus = 0}, in this JVM. {@link ExecutorTest} has what holds everywhere. */
@Timeout(60)
class WaitingTest {
  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("P");

  /** Lets calls through once some number have come, and counts how many were in at once. */
  private static final class Meeting {
    private final CountDownLatch missing;
    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger most = new AtomicInteger();

    Meeting(int size) {
      missing = new CountDownLatch(size);
    }

    Object attend() throws InterruptedException {
      most.accumulateAndGet(inside.incrementAndGet(), Math::max);
      missing.countDown();
      assertThat(missing.await(20, TimeUnit.SECONDS)).isTrue();
      Thread.sleep(1); // Gives a call that should not start the chance to.
      return inside.decrementAndGet();
    }
  }

  @Test
  void sixtyFourRunAtOnceAndWhatFollowsKeepsToTheCoresEvenIfAnOptimiserFusesThemAll() {
    Meeting waiting = new Meeting(64);
    Meeting computing = new Meeting(2);
    var request = pipeline.task("request").each(keys(150)).returns(in -> 1);
    var reply = pipeline.task("reply").each(request).cpus(0).returns(in -> waiting.attend());
    var parsed = pipeline.task("parsed").each(reply).returns(in -> computing.attend());

    try (Goose goose = builder().optimiser(Fixtures.ONE_JOB).build()) {
      assertThat((Map<?, ?>) goose.run(flow(), parsed)).hasSize(150);
    }
    assertThat(waiting.most.get()).isEqualTo(64);
    assertThat(computing.most.get()).isEqualTo(2);
  }

  @Test
  void hundredsRunAtOnceBesideAPoolOfOneThreadWhichDoesAllTheComputing() {
    Meeting waiting = new Meeting(300);
    Set<Thread> computing = ConcurrentHashMap.newKeySet();
    var reply =
        pipeline
            .task("reply")
            .each(keys(300))
            .cpus(0)
            .maxConcurrent(300)
            .returns(in -> waiting.attend());
    var parsed =
        pipeline.task("parsed").each(reply).returns(in -> computing.add(Thread.currentThread()));

    try (Goose goose = builder().executor(new OneThreadExecutor()).build()) {
      goose.run(flow(), parsed);
    }
    assertThat(computing).hasSize(1);
  }

  @Test
  void onTheCallingThreadTheyRunThereInTurn() {
    Output<Object, Map<Integer, Thread>> threads =
        pipeline.task("thread").each(keys(5)).cpus(0).returns(in -> Thread.currentThread());

    try (Goose goose = builder().onCallingThread().build()) {
      assertThat(Set.copyOf(goose.run(flow(), threads).values()))
          .containsExactly(Thread.currentThread());
    }
  }

  @Test
  void aRunThatATaskStartsHasItsWaitsRunTogetherAndComputesOnTheTasksThread() {
    Meeting waiting = new Meeting(10);
    var reply = pipeline.task("reply").each(keys(10)).cpus(0).returns(in -> waiting.attend());
    Output<Object, Map<Integer, Thread>> threads =
        pipeline.task("thread").each(reply).returns(in -> Thread.currentThread());
    Blueprint.Builder<Object> outer = Blueprint.builder("Outer");

    try (Goose goose = builder().threads(1).build()) {
      var same =
          outer
              .task("same")
              .returns(
                  in ->
                      goose.run(flow(), threads).values().stream()
                          .allMatch(Thread.currentThread()::equals));
      assertThat(goose.run(outer.build().bind(), same)).isEqualTo(true);
    }
  }

  @Test
  void runsThatWaitsStartKeepToTheCores() {
    Meeting waiting = new Meeting(8);
    Meeting computing = new Meeting(2);
    Blueprint.Builder<Object> inner = Blueprint.builder("Inner");
    inner.task("work").returns(in -> computing.attend());
    Flow<Object> work = inner.build().bind();

    try (Goose goose = builder().build()) {
      pipeline
          .task("outer")
          .each(keys(8))
          .cpus(0)
          .performs(
              in -> {
                waiting.attend();
                return goose.run(work);
              });
      goose.run(flow());
    }
    assertThat(computing.most.get()).isEqualTo(2);
  }

  @Test
  void largeValuesPileUpNeitherBeforeThemNorAfter() {
    for (int makersCores : List.of(0, 1)) {
      Blueprint.Builder<Object> own = Blueprint.builder("P");
      AtomicInteger held = new AtomicInteger();
      var keys = own.task("keys").returns(in -> Fixtures.range(24));
      var made =
          own.task("made")
              .each(keys)
              .cpus(makersCores)
              .maxConcurrent(2)
              .returns(in -> new byte[12_000_000 + held.incrementAndGet()]);
      Output<Object, Map<Integer, Integer>> seen =
          own.task("seen")
              .each(made)
              .cpus(1 - makersCores)
              .maxConcurrent(1)
              .returns(
                  in -> {
                    Thread.sleep(10);
                    return held.getAndDecrement();
                  });

      try (Goose goose = builder().build()) {
        assertThat(Collections.max(goose.run(own.build().bind(), seen).values())).isAtMost(12);
      }
    }
  }

  @Test
  void thoseThatAConditionSkipsLeaveTheirPlacesToOthers() {
    Meeting waiting = new Meeting(4);
    var keys = keys(20);
    pipeline.task("wanted").each(keys).returns(in -> in.<Integer>get(0) % 5 == 4);
    var reply =
        pipeline
            .task("reply")
            .each(keys)
            .when("wanted")
            .cpus(0)
            .maxConcurrent(4)
            .returns(in -> waiting.attend());

    try (Goose goose = builder().build()) {
      assertThat(((Map<?, ?>) goose.run(flow(), reply)).keySet()).containsExactly(4, 9, 14, 19);
    }
  }

  @Test
  void theyTimeOut() {
    var slow =
        pipeline
            .task("slow")
            .cpus(0)
            .timeout(Duration.ofMillis(10))
            .returns(in -> new Gate().pass());

    try (Goose goose = builder().build()) {
      assertThat(assertThrows(TaskFailedException.class, () -> goose.run(flow(), slow)))
          .hasCauseThat()
          .isInstanceOf(TimeoutException.class);
    }
  }

  @Test
  void cancellingInterruptsThemAll() throws InterruptedException {
    Meeting waiting = new Meeting(10);
    CountDownLatch interrupted = new CountDownLatch(10);
    Thread caller = Thread.currentThread();
    var stuck =
        pipeline
            .task("stuck")
            .each(keys(10))
            .cpus(0)
            .returns(
                in -> {
                  try {
                    if (waiting.attend().equals(0)) {
                      caller.interrupt();
                    }
                    return new Gate().pass();
                  } catch (InterruptedException e) {
                    interrupted.countDown();
                    throw e;
                  }
                });

    try (Goose goose = builder().build()) {
      assertThrows(CancellationException.class, () -> goose.run(flow(), stuck));
      assertThat(Thread.interrupted()).isTrue();
    }
    interrupted.await();
  }

  @Test
  void aLazyRunMakesEachOnceAndALaterRunLoadsThemFromTheCache() {
    var reply = pipeline.task("reply").each(keys(5)).cpus(0).cache().returns(in -> in.get(0));
    var first = pipeline.task("first").each(reply).returns(in -> 1);
    var second = pipeline.task("second").each(reply).returns(in -> in.get(0));
    Flow<Object> flow = flow();

    try (Goose goose = builder().build()) {
      for (long calls : List.of(5L, 0L)) {
        try (Run<Object> run = goose.open(flow)) {
          run.get(first);
          assertThat((Map<?, ?>) run.get(second)).containsEntry(4, 4);
          assertThat(run.profile().entry("reply").map(Profile.Entry::calls).orElse(0L))
              .isEqualTo(calls);
        }
      }
    }
  }

  @Test
  void thoseWhoseValuesAreLostWithAWorkerRunTogetherAgain() {
    Probe probe = Probe.in(folder);
    var reply =
        pipeline
            .task("reply")
            .each(keys(6))
            .cpus(0)
            .returns(in -> (probe.log("asked") + probe.await("asked", 6)).repeat(10_000));
    var first = pipeline.task("first").reads(reply).returns(in -> 1);
    var second = pipeline.task("second").reads(reply).returns(in -> in.<Map<?, ?>>get(0).size());

    try (InProcessCluster cluster = new InProcessCluster(folder.resolve("workers"), 1);
        Goose goose = builder().executor(cluster.driver()).build();
        Run<Object> run = goose.open(flow())) {
      run.get(first);
      probe.clear();
      cluster.replaceWorkers();

      assertThat(run.get(second)).isEqualTo(6);
      assertThat(probe.lines()).hasSize(6);
    }
  }

  @Test
  void aStorageBudgetThatIsTooSmallGivesWayToThem() {
    var download =
        pipeline
            .task("download")
            .each(keys(6))
            .cpus(0)
            .writesFiles()
            .returns(
                in -> {
                  DataFile file = in.scratch().create("page");
                  Files.write(file.path(), new byte[1_000]);
                  return file;
                });
    var size =
        pipeline.task("size").each(download).returns(in -> Files.size(in.<DataFile>get(0).path()));

    try (Goose goose = builder().storageBudget(10).build()) {
      assertThat((Map<?, ?>) goose.run(flow(), size)).containsEntry(5, 1_000L);
    }
  }

  @Test
  void theExplanationAndTheReportsGraphAndPlanSayThatTheyWait() {
    var reply = pipeline.task("reply").cpus(0).returns(in -> 1);
    pipeline.task("parsed").reads(reply).returns(in -> 1);

    try (Goose goose = builder().build()) {
      Results<Object> results = goose.run(flow());
      assertThat(results.explain()).contains("reply() waits");
      for (var graph : List.of(results.report().graph(), results.plan())) {
        assertThat(
                graph.nodes().stream().filter(node -> node.needs().waits()).map(Node::id).toList())
            .containsExactly("reply");
      }
    }
  }

  private Output<Object, List<Integer>> keys(int count) {
    return pipeline.task("keys").returns(in -> Fixtures.range(count));
  }

  private Goose.Builder builder() {
    return Fixtures.builder(folder).threads(2);
  }

  private Flow<Object> flow() {
    return pipeline.build().bind();
  }
}
