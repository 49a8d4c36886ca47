package dev.goose.spark;

import dev.goose.GooseException;
import dev.goose.spi.Departure;
import dev.goose.spi.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.status.api.v1.ExecutorSummary;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Follows the application's executors, and keeps a worker on each. Thread-safe. */
final class ExecutorPool implements AutoCloseable {
  private static final long MILLIS_BETWEEN_LOOKS = 100;
  private static final long SECONDS_FOR_A_REASON = 10;

  /** Spark's own code for an executor that ran out of heap, and what cluster managers say. */
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("(?i)(code|status):? 52\\b|OOMKilled|exceeding \\w* ?memory");

  private static final Pattern STOPPED =
      Pattern.compile(
          "(?i)(code|status):? (137|143)\\b|killed by driver|decommission|preempt|deleted");

  /** An executor's worker, and why it went, once it has. */
  private record Member(ExecutorId executor, CompletableFuture<String> reason) {}

  /** Why the last worker that could not start failed. */
  private volatile @Nullable GooseException startFault;

  private volatile @Nullable Backlog backlog;

  private final SparkContext spark;
  private final SparkJobs jobs;
  private final String driver;
  private final String secret;
  private final Consumer<String> onLoss;
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(RpcNode::newThread);

  /** The job that starts each executor's worker, by the executor's id. */
  private final Map<String, SparkJobs.Submitted<String>> starts = new ConcurrentHashMap<>();

  /** All that there have been, by their addresses. */
  private final Map<String, Member> members = new ConcurrentHashMap<>();

  /** Tells of the address of each worker that is lost. */
  ExecutorPool(
      SparkContext spark, SparkJobs jobs, String driver, String secret, Consumer<String> onLoss) {
    this.spark = spark;
    this.jobs = jobs;
    this.driver = driver;
    this.secret = secret;
    this.onLoss = onLoss;
    var unused =
        watcher.scheduleWithFixedDelay(this::look, 0, MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
  }

  List<String> workers() {
    return members.entrySet().stream()
        .filter(member -> !member.getValue().reason().isDone())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** From now on, asks Spark for the executors that some runs could use. */
  void follow(Workload workload) {
    backlog = new Backlog(spark.conf(), jobs, workload);
  }

  /**
   * Returns whether there is no worker yet.
   *
   * @throws GooseException if there will be none
   */
  boolean expectsWorkers() {
    GooseException fault = startFault;
    if (spark.isStopped()) {
      throw new GooseException("The Spark context has stopped");
    } else if (!workers().isEmpty()) {
      return false;
    } else if (fault != null && starts.values().stream().allMatch(job -> job.result().isDone())) {
      throw fault;
    }
    return true;
  }

  ExecutorId executorOf(String worker) {
    return Objects.requireNonNull(members.get(worker)).executor();
  }

  /** Says why a worker has gone, waiting a while for Spark to find out. */
  Departure departureOf(String worker) {
    String reason =
        Objects.requireNonNull(members.get(worker))
            .reason()
            .copy()
            .completeOnTimeout("", SECONDS_FOR_A_REASON, TimeUnit.SECONDS)
            .join();
    return reason.isEmpty()
        ? Departure.UNKNOWN
        : new Departure(
            causeOf(reason), "Spark says: " + reason.strip().replaceAll("\\.?$", "") + ".");
  }

  @Override
  public void close() {
    watcher.shutdown();
    Optional.ofNullable(backlog).ifPresent(Backlog::close);
    starts.values().forEach(SparkJobs.Submitted::cancel);
  }

  static Departure.Cause causeOf(String reason) {
    if (OUT_OF_MEMORY.matcher(reason).find()) {
      return Departure.Cause.OUT_OF_MEMORY;
    }
    return STOPPED.matcher(reason).find() ? Departure.Cause.STOPPED : Departure.Cause.CRASHED;
  }

  /** Reads what Spark's UI reads. Unlike a listener, that also tells of earlier executors. */
  private void look() {
    List<ExecutorSummary> active = spark.isStopped() ? List.of() : executors(true);
    List<ExecutorSummary> usable = active.stream().filter(this::canRunTasks).toList();
    Set<String> ids = active.stream().map(ExecutorSummary::id).collect(Collectors.toSet());
    members.forEach(
        (worker, member) -> {
          if (!member.reason().isDone() && !ids.contains(member.executor().id())) {
            member.reason().complete(removalReason(member.executor()));
            onLoss.accept(worker);
          }
        });
    try {
      usable.forEach(this::startWorker);
      int slots = usable.stream().mapToInt(Slots.of(spark.conf())::on).sum();
      Optional.ofNullable(backlog).ifPresent(known -> known.update(slots));
    } catch (IllegalStateException e) {
      // The context has just stopped, which the next look will find.
    }
  }

  private boolean canRunTasks(ExecutorSummary executor) {
    return executor.totalCores() > 0
        && executor.resourceProfileId() == ResourceProfile.DEFAULT_RESOURCE_PROFILE_ID();
  }

  private void startWorker(ExecutorSummary summary) {
    if (starts.containsKey(summary.id()) || summary.hostPort() == null) {
      return;
    }
    String host = summary.hostPort().replaceFirst(":\\d+$", "");
    ExecutorId executor = new ExecutorId(summary.id(), host);
    int slots = Slots.of(spark.conf()).on(summary);
    var start = new ExecutorWorker.Start(executor, driver, secret, slots, Slots.gpusOf(summary));
    var job = jobs.submit("GOOSE: start a worker on " + executor, 1, executor, start);
    starts.put(executor.id(), job);
    var unused =
        job.result()
            .whenComplete(
                (address, fault) -> {
                  // A job that was cancelled, or lost its executor, has no cause.
                  if (fault != null && fault.getCause() != null) {
                    startFault = cannotStart(executor, fault);
                  } else if (fault != null || address.isEmpty()) {
                    starts.remove(executor.id());
                  } else {
                    members.put(address, new Member(executor, new CompletableFuture<>()));
                  }
                });
  }

  private static GooseException cannotStart(ExecutorId executor, Throwable fault) {
    Throwable cause = fault.getCause();
    boolean lacksCode =
        cause instanceof ClassNotFoundException || cause instanceof NoClassDefFoundError;
    String advice =
        lacksCode
            ? " Give Spark the jars of goose-spark and its dependencies, inside the application's jar, by --jars or by spark.jars."
            : "";
    return new GooseException(
        "Could not start a worker on %s: %s.%s".formatted(executor, cause, advice), fault);
  }

  private String removalReason(ExecutorId gone) {
    return spark.isStopped()
        ? "the application has stopped"
        : executors(false).stream()
            .filter(executor -> executor.id().equals(gone.id()))
            .map(executor -> executor.removeReason().<String>getOrElse(() -> ""))
            .findFirst()
            .orElse("");
  }

  private List<ExecutorSummary> executors(boolean activeOnly) {
    return CollectionConverters.asJava(spark.statusStore().executorList(activeOnly));
  }
}
