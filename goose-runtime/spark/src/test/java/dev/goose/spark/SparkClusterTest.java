package dev.goose.spark;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.Results;
import dev.goose.Run;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.spi.Departure;
import dev.goose.spi.NodeLostException;
import dev.goose.tables.Table;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to Spark: its UI, its slots, its retries and its lost executors. */
@Timeout(180)
class SparkClusterTest {
  public record Price(String symbol, double close) {}

  @TempDir Path folder;

  private final Blueprint.Builder<Object> pipeline = Blueprint.builder("OnSpark");
  private final Listener seen = new Listener();
  private Goose goose;

  private static final class Listener extends SparkListener {
    final List<String> jobs = new CopyOnWriteArrayList<>();
    final Map<Integer, String> stages = new ConcurrentHashMap<>();
    final Map<TaskInfo, String> tasks = new ConcurrentHashMap<>();

    @Override
    public void onJobStart(SparkListenerJobStart job) {
      String name = String.valueOf(job.properties().getProperty("spark.job.description"));
      jobs.add(name);
      job.stageInfos().foreach(stage -> stages.put(stage.stageId(), name));
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart task) {
      tasks.put(task.taskInfo(), stages.getOrDefault(task.stageId(), ""));
    }
  }

  @BeforeEach
  void start() {
    goose = Fixtures.builder(folder).executor(LocalSpark.cluster()).build();
    LocalSpark.CONTEXT.sc().addSparkListener(seen);
  }

  @AfterEach
  void stop() {
    LocalSpark.CONTEXT.sc().removeSparkListener(seen);
    goose.close();
  }

  @Test
  void sparkGetsAFewJobsThatCarryTheirTasksNames() {
    Output<Object, List<Integer>> keys = pipeline.input("keys");
    var load = pipeline.task("load").each(keys).returns(in -> in.<Integer>get(0) + 1);
    var clean = pipeline.task("clean").each(load).returns(in -> in.<Integer>get(0) * 2);

    Object result = goose.run(pipeline.build().bind(Fixtures.range(2_000)), clean);

    assertThat((Map<?, ?>) result).containsEntry(1_999, 4_000);
    LocalSpark.await(
        () -> seen.jobs.stream().anyMatch(job -> job.matches("load, clean \\(\\d+ calls\\)")));
    assertThat(seen.jobs.size()).isLessThan(400);
  }

  @Test
  void aTaskHoldsASlotForEachOfItsCoresAndSparksRetriesDoNotRepeatIt() {
    Probe probe = Probe.in(folder);
    CompletableFuture<?> run = startWaiting(probe, 2);
    LocalSpark.await(() -> running("send").size() == 2);

    running("send")
        .forEach(task -> LocalSpark.CONTEXT.sc().killTaskAttempt(task.taskId(), true, "test"));
    LocalSpark.await(
        () -> running("send").stream().filter(task -> task.attemptNumber() > 0).count() == 2);
    probe.log("go");

    run.join();
    assertThat(probe.lines()).containsExactly("started", "go", "ended").inOrder();
  }

  @Test
  void cancellingAJobInSparkEndsItsRun() {
    Probe probe = Probe.in(folder);
    CompletableFuture<?> run = startWaiting(probe, 1);

    LocalSpark.CONTEXT.cancelAllJobs();

    var failure = assertThrows(CompletionException.class, run::join);
    assertThat(failure).hasMessageThat().containsMatch("Spark ended the job 'send'.*cancelled");
    assertThat(probe.lines()).containsExactly("started");
  }

  @Test
  void aJobRunsOnceAndBesideItsValuesWhenSparkGivesItAnotherExecutorsSlot() {
    Probe probe = Probe.in(folder);
    var large = pipeline.task("large").returns(in -> new long[] {ProcessHandle.current().pid()});
    var executor = pipeline.task("executor").reads(large).returns(in -> ExecutorId.here());
    var send = pipeline.task("send").reads(large).performs(in -> probe.log("" + ExecutorId.here()));

    try (Run<Object> run = goose.open(pipeline.build().bind(), executor, send)) {
      ExecutorId holder = (ExecutorId) run.get(executor);
      String log = probe.folder().toString();
      String id = holder.id();
      // One task for each slot, of which only those on that executor stay.
      var others =
          new SparkJobs(LocalSpark.CONTEXT.sc())
              .submit(
                  "other work",
                  Collections.nCopies(
                      4,
                      new SparkJobs.Task<>(holder, task -> occupy(id, new Probe(Path.of(log))))));
      LocalSpark.await(() -> probe.lines("slot").size() == 4);
      probe.log("all taken");

      run.get(send);

      others.results().forEach(CompletableFuture::join);
      assertThat(probe.lines("executor")).containsExactly(holder.toString());
      LocalSpark.await(() -> attempts("send").count() == 1);
      assertThat(attempts("send").map(TaskInfo::executorId)).doesNotContain(id);
    }
  }

  @Test
  void aKilledExecutorsValuesAreComputedAgain() {
    Probe probe = Probe.in(folder);
    Output<Object, List<Integer>> keys = pipeline.input("keys");
    var block = pipeline.task("block").each(keys).returns(in -> new long[in.<Integer>get(0)]);
    var count = pipeline.task("count").reads(block).returns(in -> in.<Map<?, ?>>get(0).size());
    var length =
        pipeline
            .task("length")
            .each(block)
            .reads(count)
            .returns(
                in -> {
                  if (in.<long[]>get(0).length == 5 && probe.lines().isEmpty()) {
                    probe.log("" + ProcessHandle.current().pid());
                    probe.await("never");
                  }
                  return in.<long[]>get(0).length + in.<Integer>get(1);
                });
    var run =
        CompletableFuture.supplyAsync(
            () -> goose.run(pipeline.build().bind(Fixtures.range(8)), length));

    ProcessHandle.of(Long.parseLong(probe.await(""))).orElseThrow().destroyForcibly();

    assertThat(((Map<?, ?>) run.join()).values())
        .containsExactly(8, 9, 10, 11, 12, 13, 14, 15)
        .inOrder();
  }

  @Test
  void aTaskSeesTheExecutorsOwnSpark() {
    var executor =
        pipeline
            .task("executor")
            .returns(
                in -> {
                  ClassLoader programs = Thread.currentThread().getContextClassLoader();
                  return programs.loadClass(SparkEnv.class.getName()).getMethod("get").invoke(null)
                      != null;
                });

    assertThat(goose.run(pipeline.build().bind(), executor)).isEqualTo(true);
  }

  @Test
  void aNeedThatSparkCannotReserveIsRefusedByName() {
    var train = pipeline.task("train").gpus(1).returns(in -> 1);

    var failure =
        assertThrows(GooseException.class, () -> goose.run(pipeline.build().bind(), train));

    assertThat(failure).hasMessageThat().containsMatch("'train'.*needs.*gpus = 1.*spark.executor");
  }

  @Test
  void tablesPassBetweenExecutorsAndAreDeleted() {
    Output<Object, List<Integer>> keys = pipeline.input("keys");
    var prices =
        pipeline
            .task("prices")
            .each(keys)
            .returns(in -> Table.of(Price.class, List.of(new Price("A", in.<Integer>get(0)))));
    var total =
        pipeline
            .task("total")
            .reads(prices)
            .returns(
                in ->
                    Table.concat(Price.class, in.<Map<?, Table<Price>>>get(0).values())
                        .rows()
                        .stream()
                        .mapToDouble(Price::close)
                        .sum());

    Results<Object> results = goose.run(pipeline.build().bind(Fixtures.range(8)), total, total);

    assertThat(results.get(total)).isEqualTo(28.0);
    assertThat(
            Fixtures.dataFilesIn(LocalSpark.SCRATCH).stream()
                .filter(name -> name.endsWith(".parquet")))
        .isEmpty();
  }

  @Test
  void aSecondClusterSharesTheExecutorsAndLeavesNoPortOpenWhenItCloses() {
    var one = pipeline.task("one").returns(in -> 1);
    SparkCluster second = SparkCluster.of(LocalSpark.CONTEXT);
    List<URI> workers;
    try (Goose other = Fixtures.builder(folder).executor(second).build()) {
      assertThat(other.run(pipeline.build().bind(), one)).isEqualTo(1);
      workers = second.workers().stream().map(URI::create).toList();
    }

    assertThat(workers).isNotEmpty();
    LocalSpark.await(() -> workers.stream().noneMatch(SparkClusterTest::isListening));
    assertThat(goose.run(pipeline.build().bind(), one)).isEqualTo(1);
  }

  @Test
  void aWorkerThatCannotBeReachedIsReplacedOnItsExecutor() {
    try (RpcNode driver = new RpcNode(SparkEnv.get(), "secret");
        var pool =
            new ExecutorPool(
                LocalSpark.CONTEXT.sc(),
                new SparkJobs(LocalSpark.CONTEXT.sc()),
                driver,
                lost -> {})) {
      LocalSpark.await(() -> pool.workers().size() == 2);
      String first = pool.workers().get(0);

      pool.lose(first);

      LocalSpark.await(() -> pool.workers().size() == 2);
      assertThat(pool.workers()).doesNotContain(first);
      var failure = assertThrows(CompletionException.class, driver.ping(first)::join);
      assertThat(failure).hasCauseThat().isInstanceOf(NodeLostException.class);
    }
  }

  @Test
  void onlyANodeWithTheSameSecretIsAnswered() {
    try (RpcNode node = new RpcNode(SparkEnv.get(), "secret");
        RpcNode peer = new RpcNode(SparkEnv.get(), "secret");
        RpcNode stranger = new RpcNode(SparkEnv.get(), "another")) {
      assertThat(peer.ping(node.address()).join()).isTrue();
      var failure = assertThrows(CompletionException.class, stranger.ping(node.address())::join);
      assertThat(failure).hasCauseThat().isInstanceOf(NodeLostException.class);
    }
  }

  @Test
  void sparksReasonsSayWhetherACallIsToBlame() {
    assertThat(RemovalReasons.departureFor("Command exited with code 52").cause())
        .isEqualTo(Departure.Cause.OUT_OF_MEMORY);
    assertThat(RemovalReasons.departureFor("Executor killed by driver.").cause())
        .isEqualTo(Departure.Cause.STOPPED);
    assertThat(RemovalReasons.departureFor("Command exited with code 134").cause())
        .isEqualTo(Departure.Cause.CRASHED);
  }

  private static boolean isListening(URI node) {
    try (Socket socket = new Socket(node.getHost(), node.getPort())) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  private static String occupy(String executor, Probe probe) {
    probe.log("slot");
    probe.await("all taken");
    return ExecutorId.here().id().equals(executor) ? probe.await("executor") : "";
  }

  /** Starts a run of a side effect, and returns once that is waiting for the line "go". */
  private CompletableFuture<?> startWaiting(Probe probe, int cpus) {
    var send =
        pipeline
            .task("send")
            .cpus(cpus)
            .performs(
                in -> {
                  probe.log("started");
                  while (probe.lines("go").isEmpty()) {
                    Thread.sleep(10);
                  }
                  return probe.log("ended");
                });
    var run = CompletableFuture.runAsync(() -> goose.run(pipeline.build().bind(), send));
    probe.await("started");
    return run;
  }

  /** Returns the attempts at the tasks of the Spark jobs with a name. */
  private Stream<TaskInfo> attempts(String job) {
    return seen.tasks.keySet().stream().filter(task -> seen.tasks.get(task).equals(job));
  }

  private List<TaskInfo> running(String job) {
    return attempts(job).filter(TaskInfo::running).toList();
  }
}
