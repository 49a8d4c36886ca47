package dev.goose.spark;

import dev.goose.GooseException;
import dev.goose.spi.Departure;
import dev.goose.spi.NodeLostException;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.status.api.v1.ExecutorSummary;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Follows the application's executors, and keeps a worker on each. Thread-safe. */
final class ExecutorPool implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("dev.goose");
  private static final long MILLIS_BETWEEN_LOOKS = 100;
  private static final long SECONDS_BETWEEN_STARTS = 1;
  private static final long SECONDS_FOR_A_REASON = 10;

  private final SparkContext spark;
  private final SparkJobs jobs;
  private final RpcNode node;
  private final SlotSize slot;
  private final Consumer<String> onLoss;
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(RpcNode.daemons("goose-executors"));

  /** The job that starts each executor's worker, by the executor's id. */
  private final Map<String, SparkJobs.Submitted<?>> starts = new ConcurrentHashMap<>();

  /** Why some of those have failed, by the executor's id. */
  private final Map<String, GooseException> startFaults = new ConcurrentHashMap<>();

  /** The executor of every worker that there has been, by its address. */
  private final Map<String, ExecutorId> executors = new ConcurrentHashMap<>();

  private final Set<String> workers = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Backlog backlog;
  private volatile @Nullable Throwable lookFault;

  /** Tells of the address of each worker that is lost. */
  ExecutorPool(SparkContext spark, SparkJobs jobs, RpcNode node, Consumer<String> onLoss) {
    this.spark = spark;
    this.jobs = jobs;
    this.node = node;
    this.onLoss = onLoss;
    slot = SlotSize.of(spark.conf());
    var unused =
        watcher.scheduleWithFixedDelay(
            this::tryToLook, 0, MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
  }

  List<String> workers() {
    return List.copyOf(workers);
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
    Throwable fault = lookFault;
    if (spark.isStopped()) {
      throw new GooseException("The Spark context has stopped");
    } else if (!workers.isEmpty()) {
      return false;
    } else if (fault != null) {
      throw new GooseException(
          "Could not follow the executors of Spark %s: %s".formatted(spark.version(), fault),
          fault);
    }
    Optional<GooseException> failed = startFaults.values().stream().findFirst();
    if (failed.isPresent() && startFaults.keySet().containsAll(starts.keySet())) {
      throw failed.get();
    }
    return true;
  }

  ExecutorId executorOf(String worker) {
    return Objects.requireNonNull(executors.get(worker));
  }

  /** Uses a worker no more. If its executor is still there, that gets a new one. */
  void lose(String worker) {
    if (workers.remove(worker)) {
      onLoss.accept(worker);
      startAgain(executorOf(worker));
    }
  }

  /** Says why a worker has gone, waiting a while for Spark to find out. */
  Departure departureOf(String worker) {
    CompletableFuture<String> reason = new CompletableFuture<>();
    var looking =
        watcher.scheduleWithFixedDelay(
            () -> removalReason(executorOf(worker)).ifPresent(reason::complete),
            0,
            MILLIS_BETWEEN_LOOKS,
            TimeUnit.MILLISECONDS);
    reason.completeOnTimeout("", SECONDS_FOR_A_REASON, TimeUnit.SECONDS).join();
    looking.cancel(false);
    return RemovalReasons.departureFor(reason.join());
  }

  /** A worker that starts meanwhile finds that its driver has gone, and ends. */
  @Override
  public void close() {
    watcher.shutdown();
    Optional.ofNullable(backlog).ifPresent(Backlog::close);
    starts.values().forEach(SparkJobs.Submitted::cancel);
  }

  private void tryToLook() {
    try {
      look();
      lookFault = null;
    } catch (RuntimeException | Error e) {
      lookFault = e;
    }
  }

  /** Reads what Spark's UI reads. Unlike a listener, that also tells of earlier executors. */
  private void look() {
    List<ExecutorSummary> active = summaries(true);
    Set<String> ids = active.stream().map(ExecutorSummary::id).collect(Collectors.toSet());
    workers.stream().filter(worker -> !ids.contains(executorOf(worker).id())).forEach(this::lose);
    starts.forEach(
        (id, job) -> {
          if (!ids.contains(id)) {
            job.cancel();
          }
        });
    starts.keySet().retainAll(ids);
    startFaults.keySet().retainAll(ids);
    List<ExecutorSummary> usable = active.stream().filter(ExecutorPool::isGivenTasks).toList();
    usable.stream().filter(executor -> !starts.containsKey(executor.id())).forEach(this::start);
    int slots = usable.stream().mapToInt(slot::countOn).sum();
    Optional.ofNullable(backlog).ifPresent(known -> known.update(slots));
  }

  private static boolean isGivenTasks(ExecutorSummary executor) {
    return executor.totalCores() > 0
        && executor.hostPort() != null
        && !executor.isExcluded()
        && executor.resourceProfileId() == ResourceProfile.DEFAULT_RESOURCE_PROFILE_ID();
  }

  private void start(ExecutorSummary summary) {
    var executor = new ExecutorId(summary.id(), summary.hostPort().replaceFirst(":\\d+$", ""));
    var start =
        new ExecutorWorker.Start(
            executor, node.address(), node.secret, slot.countOn(summary), SlotSize.gpusOf(summary));
    var job =
        jobs.submit(
            "GOOSE: start a worker on " + executor, List.of(new SparkJobs.Task<>(executor, start)));
    starts.put(executor.id(), job);
    var unused =
        job.results()
            .get(0)
            .whenComplete(
                (addresses, fault) -> {
                  if (fault == null && !addresses.isEmpty()) {
                    admit(executor, addresses.get(0));
                  } else if (fault != null && fault.getCause() != null) {
                    cannotStart(executor, fault.getCause());
                  } else {
                    startAgain(executor); // The job ran elsewhere, or was cancelled or lost.
                  }
                });
  }

  private void admit(ExecutorId executor, String worker) {
    var unused =
        node.ping(worker)
            .whenComplete(
                (there, fault) -> {
                  if (fault == null) {
                    executors.put(worker, executor);
                    workers.add(worker);
                  } else {
                    cannotStart(executor, fault);
                  }
                });
  }

  private void startAgain(ExecutorId executor) {
    CompletableFuture.delayedExecutor(SECONDS_BETWEEN_STARTS, TimeUnit.SECONDS)
        .execute(() -> starts.remove(executor.id()));
  }

  private void cannotStart(ExecutorId executor, Throwable fault) {
    var failure =
        new GooseException(
            "Could not start a worker on %s, of Spark %s. %s"
                .formatted(executor, spark.version(), explain(fault)),
            fault);
    if (!watcher.isShutdown()) {
      LOG.log(System.Logger.Level.WARNING, failure.getMessage());
      startFaults.put(executor.id(), failure);
    }
  }

  private static String explain(Throwable fault) {
    for (Throwable cause : Stream.iterate(fault, Objects::nonNull, Throwable::getCause).toList()) {
      if (cause instanceof ClassNotFoundException) {
        return "It lacks %s. Give Spark the jars of goose-spark and its dependencies, inside the application's jar, by --jars or by spark.jars."
            .formatted(cause.getMessage());
      } else if (cause instanceof NodeLostException) {
        return "It and the driver cannot reach each other's port for GOOSE, which spark.goose.port can fix: %s (%s)."
            .formatted(cause.getMessage(), cause.getCause());
      }
    }
    return fault.toString();
  }

  private Optional<String> removalReason(ExecutorId gone) {
    return summaries(false).stream()
        .filter(executor -> executor.id().equals(gone.id()) && executor.removeReason().isDefined())
        .map(executor -> executor.removeReason().get())
        .findFirst();
  }

  private List<ExecutorSummary> summaries(boolean activeOnly) {
    return spark.isStopped()
        ? List.of()
        : CollectionConverters.asJava(spark.statusStore().executorList(activeOnly));
  }
}
