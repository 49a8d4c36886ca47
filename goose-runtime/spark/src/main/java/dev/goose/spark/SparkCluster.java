package dev.goose.spark;

import dev.goose.GooseException;
import dev.goose.graph.Needs;
import dev.goose.spi.Departure;
import dev.goose.spi.JobDescription;
import dev.goose.spi.NodeLostException;
import dev.goose.spi.RemoteExecutor;
import dev.goose.spi.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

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
  private static final long SECONDS_TO_STOP = 10;

  private final SparkContext spark;
  private final JobSubmitter submitter;
  private final RpcNode node;
  private final ExecutorPool executors;

  private SparkCluster(SparkContext spark) {
    this.spark = spark;
    SparkJobs jobs = new SparkJobs(spark);
    node = new RpcNode(spark.env(), UUID.randomUUID().toString());
    submitter = new JobSubmitter(jobs, SlotSize.of(spark.conf()), node);
    executors = new ExecutorPool(spark, jobs, node, submitter::loseThoseOf);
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
    return notingLoss(address, node.send(address, request));
  }

  @Override
  public CompletableFuture<byte[]> submit(String worker, byte[] job, JobDescription description) {
    if (description.cpus() == 0 && description.gpus() == 0) {
      return send(worker, job); // It only waits, and a Spark task would hold a slot.
    }
    return notingLoss(
        worker, submitter.submit(worker, executors.executorOf(worker), description, job));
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
  public boolean expectsWorkersFor(Set<Needs> needs) {
    return executors.expectsWorkers();
  }

  @Override
  public String describe(String worker) {
    return "The worker of " + executors.executorOf(worker);
  }

  @Override
  public String adviceOnNeeds() {
    return spark.isLocal()
        ? "raise the n of local[n], or spark.driver.memory"
        : "raise spark.executor.cores, spark.executor.memory or spark.executor.resource.gpu.amount."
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
    submitter.close();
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

  private CompletableFuture<byte[]> notingLoss(String worker, CompletableFuture<byte[]> reply) {
    return reply.whenComplete(
        (bytes, fault) -> {
          if (fault != null && fault.getCause() instanceof NodeLostException) {
            executors.lose(worker);
          }
        });
  }
}
