package dev.goose.spark;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.goose.Fixtures;
import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.Results;
import dev.goose.Run;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.spi.Departure;
import dev.goose.tables.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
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
    final List<TaskInfo> tasks = new CopyOnWriteArrayList<>();

    @Override
    public void onJobStart(SparkListenerJobStart job) {
      jobs.add(String.valueOf(job.properties().getProperty("spark.job.description")));
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart task) {
      tasks.add(task.taskInfo());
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
    LocalSpark.await(() -> running().size() == 2);

    running().forEach(task -> LocalSpark.CONTEXT.sc().killTaskAttempt(task.taskId(), true, "test"));
    LocalSpark.await(
        () -> running().stream().filter(task -> task.attemptNumber() > 0).count() == 2);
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
      LocalSpark.await(() -> running().isEmpty());
      String log = probe.folder().toString();
      var others =
          new SparkJobs(LocalSpark.CONTEXT.sc())
              .submit("other work", 2, holder, task -> new Probe(Path.of(log)).await("executor"));
      LocalSpark.await(() -> running().size() == 2);

      run.get(send);

      others.result().join();
      assertThat(probe.lines()).containsExactly(holder.toString());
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
  void aNeedThatSparkCannotReserveIsRefusedByName() {
    var train = pipeline.task("train").gpus(1).returns(in -> 1);

    var failure =
        assertThrows(GooseException.class, () -> goose.run(pipeline.build().bind(), train));

    assertThat(failure).hasMessageThat().containsMatch("'train'.*needs.*1 GPU.*spark.executor");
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
  void aNodeWithAnotherSecretIsNotAnswered() {
    String worker = LocalSpark.cluster().workers().get(0);

    try (RpcNode stranger = new RpcNode(SparkEnv.get(), "another", message -> false)) {
      var failure =
          assertThrows(CompletionException.class, stranger.ask(worker, new Message.Ping())::join);

      assertThat(Throwables.getStackTraceAsString(failure)).contains("DIGEST-MD5");
    }
  }

  @Test
  void sparksReasonsSayWhetherACallIsToBlame() {
    assertThat(ExecutorPool.causeOf("Command exited with code 52"))
        .isEqualTo(Departure.Cause.OUT_OF_MEMORY);
    assertThat(ExecutorPool.causeOf("Executor killed by driver."))
        .isEqualTo(Departure.Cause.STOPPED);
    assertThat(ExecutorPool.causeOf("Command exited with code 134"))
        .isEqualTo(Departure.Cause.CRASHED);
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

  private List<TaskInfo> running() {
    return seen.tasks.stream().filter(TaskInfo::running).toList();
  }
}
