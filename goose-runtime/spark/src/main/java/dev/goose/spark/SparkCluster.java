package dev.goose.spark;

import dev.goose.GooseException;
import dev.goose.spi.Departure;
import dev.goose.spi.JobDescription;
import dev.goose.spi.NodeLostException;
import dev.goose.spi.RemoteExecutor;
import dev.goose.spi.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs flows on the executors of a Spark application. It is the one line that differs from a local
 * run:
 *
 * <pre>{@code
 * try (Goose goose = Goose.on(SparkCluster.of(javaSparkContext))) {
 *   goose.run(flow, MomentumGraph.REPORT);
 * }
 * }</pre>
 */
public final class SparkCluster implements RemoteExecutor {
  private static final Duration JOB_OVERHEAD = Duration.ofMillis(10);
  private static final int MOST_NAMES = 5;
  private static final long SECONDS_TO_STOP = 10;

  private final SparkContext spark;
  private final OpenJobs open = new OpenJobs();
  private final SlotSize slots;
  private final SparkJobs jobs;
  private final RpcNode node;
  private final ExecutorPool executors;

  private SparkCluster(SparkContext spark) {
    this.spark = spark;
    slots = SlotSize.of(spark.conf());
    jobs = new SparkJobs(spark);
    node = new RpcNode(spark.env(), UUID.randomUUID().toString(), open::answer);
    executors = new ExecutorPool(spark, jobs, node, open::loseThoseOf);
  }

  /**
   * Starts a worker on each executor that the application has, or gets later. Jobs take the calling
   * thread's scheduler pool, job group and tags. The context stays open when this closes.
   *
   * @throws GooseException if the context has stopped, or GOOSE cannot use its version of Spark
   */
  public static SparkCluster of(JavaSparkContext context) {
    if (context.version().matches("[1-3]\\..*")) {
      throw new GooseException("GOOSE needs Spark 4 or later, but this is " + context.version());
    } else if (context.sc().isStopped()) {
      throw new GooseException("The Spark context has stopped");
    }
    try {
      return new SparkCluster(context.sc());
    } catch (LinkageError e) {
      throw new GooseException("GOOSE does not work with Spark " + context.version() + ": " + e, e);
    }
  }

  @Override
  public List<String> workers() {
    return executors.workers();
  }

  @Override
  public String address() {
    return node.address();
  }

  @Override
  public void serve(UnaryOperator<byte[]> responder) {
    node.serve(responder);
  }

  @Override
  public CompletableFuture<byte[]> send(String address, byte[] request) {
    return node.send(address, request)
        .whenComplete(
            (reply, fault) -> {
              if (fault != null && fault.getCause() instanceof NodeLostException) {
                executors.lose(address);
              }
            });
  }

  @Override
  public CompletableFuture<byte[]> submit(
      String worker, byte[] request, JobDescription description) {
    if (spark.isStopped()) {
      return CompletableFuture.failedFuture(new GooseException("The Spark context has stopped"));
    }
    OpenJobs.Job job = open.open(worker, request);
    String name = nameOf(description);
    var action = new ExecutorWorker.HoldSlot(address(), node.secret, worker, job.id());
    var submitted =
        jobs.submit(name, slots.neededBy(description), executors.executorOf(worker), action);
    var unusedEnd = submitted.result().whenComplete((ended, fault) -> settle(job, name, fault));
    return job.reply()
        .whenComplete(
            (reply, fault) -> {
              if (fault != null) {
                submitted.cancel();
              }
            });
  }

  @Override
  public Departure departureOf(String worker) {
    return executors.departureOf(worker);
  }

  @Override
  public Duration expectedOverhead() {
    return JOB_OVERHEAD;
  }

  @Override
  public void follow(Workload workload) {
    executors.follow(workload);
  }

  /** A run waits for an executor as long as a Spark job would. */
  @Override
  public boolean expectsWorkers() {
    return executors.expectsWorkers();
  }

  @Override
  public String adviceOnNeeds() {
    return "raise spark.executor.cores, spark.executor.memory or spark.executor.resource.gpu.amount."
        + " Spark's executors have no labels";
  }

  /** Spark gives executors their own settings, and the driver's may hold its credentials. */
  @Override
  public boolean isSentToWorkers(Path classPathEntry) {
    Stream<String> folders =
        Stream.of("SPARK_CONF_DIR", "HADOOP_CONF_DIR", "YARN_CONF_DIR").map(System::getenv);
    return !classPathEntry.toString().contains("__spark_conf__")
        && folders
            .filter(Objects::nonNull)
            .map(folder -> Path.of(folder).toAbsolutePath().normalize())
            .noneMatch(classPathEntry::equals);
  }

  /** Stops the workers and deletes their files. The executors and the context go on. */
  @Override
  public void close() {
    executors.close();
    CompletableFuture<?>[] stops =
        workers().stream()
            .map(worker -> node.ask(worker, new Message.Stop()))
            .toArray(CompletableFuture<?>[]::new);
    workers().forEach(executors::lose);
    CompletableFuture.allOf(stops)
        .completeOnTimeout(null, SECONDS_TO_STOP, TimeUnit.SECONDS)
        .exceptionally(lost -> null)
        .join();
    node.close();
  }

  @Override
  public String toString() {
    return "Spark at " + spark.master();
  }

  /** Returns a name such as "load, clean (80 calls)". */
  private static String nameOf(JobDescription job) {
    List<String> tasks = job.tasks();
    if (tasks.isEmpty()) {
      return "GOOSE: gather or take keys";
    }
    String names = String.join(", ", tasks.subList(0, Math.min(MOST_NAMES, tasks.size())));
    String more = tasks.size() > MOST_NAMES ? " and " + (tasks.size() - MOST_NAMES) + " more" : "";
    return names + more + (job.calls() > tasks.size() ? " (" + job.calls() + " calls)" : "");
  }

  /**
   * Fails a job that has no reply although its Spark job has ended. That is the worker's loss,
   * unless the worker is still there and Spark gives a reason.
   */
  private void settle(OpenJobs.Job job, String name, @Nullable Throwable fault) {
    if (!job.reply().isDone()) {
      var unused =
          node.ping(job.worker())
              .whenComplete(
                  (there, lost) -> {
                    if (fault != null && (lost == null || spark.isStopped())) {
                      String reason =
                          "Spark ended the job '%s': %s".formatted(name, fault.getMessage());
                      job.reply().completeExceptionally(new GooseException(reason, fault));
                    } else {
                      executors.lose(job.worker());
                      job.lose();
                    }
                  });
    }
  }
}
