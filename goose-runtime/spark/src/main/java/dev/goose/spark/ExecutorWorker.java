package dev.goose.spark;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.WorkerService;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;

/**
 * The worker that one driver has in an executor's JVM. It outlives the task that starts it, and
 * ends when its driver says so or can no longer be reached.
 */
final class ExecutorWorker {
  private static final long SECONDS_BETWEEN_PINGS = 5;

  /** Their static fields hold the executor's state, such as its credentials for Hadoop. */
  private static final List<String> SHARED_PACKAGES =
      List.of("org.apache.spark", "org.apache.hadoop", "scala");

  /** By the address of their driver, since an application may have several. */
  private static final Map<String, ExecutorWorker> IN_THIS_JVM = new ConcurrentHashMap<>();

  private final String driver;
  private final RpcNode node;
  private final WorkerService service;
  private final Map<Long, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();
  private final AtomicBoolean stopped = new AtomicBoolean();

  private ExecutorWorker(Start settings) {
    SparkEnv spark = SparkEnv.get();
    String name = settings.executor().toString();
    long memory = Runtime.getRuntime().maxMemory();
    var spec =
        new WorkerSpec(name, settings.slots(), memory, settings.gpus(), List.of(), 1, 1, false);
    Path scratch = spark.blockManager().diskBlockManager().localDirs()[0].toPath();
    boolean sharesDisk = settings.executor().id().equals(ExecutorId.DRIVER);
    driver = settings.driver();
    node = new RpcNode(spark, settings.secret());
    node.handle(this::answer);
    try {
      node.ping(driver).join();
      service =
          WorkerService.start(
              node,
              new WorkerService.Options(
                  spec, scratch, Long.MAX_VALUE, sharesDisk, SHARED_PACKAGES));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /**
   * Starts a worker on an executor, in place of any that the driver had there, and gives its
   * address. If Spark runs this on another executor, the list is empty.
   *
   * @param driver the address of the driver's node
   * @param secret what the nodes must know, if the application has no secret of its own
   */
  record Start(ExecutorId executor, String driver, String secret, int slots, int gpus)
      implements SparkJobs.Action<List<String>> {
    @Override
    public List<String> run(TaskContext task) {
      if (!executor.id().equals(ExecutorId.here().id())) {
        return List.of();
      }
      ExecutorWorker worker = new ExecutorWorker(this);
      ExecutorWorker earlier = IN_THIS_JVM.put(driver, worker);
      if (earlier != null) {
        earlier.stop();
      }
      worker.watchDriver();
      return List.of(worker.node.address());
    }

    @Override
    public String toString() {
      return "Start[" + executor + "]";
    }
  }

  /**
   * Holds a slot while a worker runs a job. The worker is this executor's, unless Spark has put the
   * task elsewhere. It gives what kept it from the worker, if anything did, since a failure would
   * in the end abort the other tasks of its Spark job.
   */
  record HoldSlot(String driver, String secret, String worker, long job)
      implements SparkJobs.Action<String> {
    @Override
    public String run(TaskContext task) {
      ExecutorWorker here = IN_THIS_JVM.get(driver);
      if (here != null) {
        return awaitThrough(here.node, task);
      }
      try (RpcNode temporary = new RpcNode(SparkEnv.get(), secret)) {
        return awaitThrough(temporary, task);
      }
    }

    private String awaitThrough(RpcNode node, TaskContext task) {
      try {
        while (!node.ask(worker, new Message.Await(job)).join()) {
          task.killTaskIfInterrupted();
        }
        return "";
      } catch (CompletionException e) {
        return "From " + ExecutorId.here() + ": " + e.getCause();
      }
    }

    @Override
    public String toString() {
      return "HoldSlot[" + job + "]";
    }
  }

  private Object answer(Message<?> message) {
    if (message instanceof Message.Await await) {
      return running
          .computeIfAbsent(
              await.job(), job -> CompletableFuture.supplyAsync(() -> run(job), node.threads))
          .copy()
          .completeOnTimeout(false, 1, TimeUnit.SECONDS)
          .join();
    }
    stop();
    return true;
  }

  /** Runs a job unless it has run before, and returns true once the driver has its reply. */
  private boolean run(long job) {
    try {
      byte[] request = node.ask(driver, new Message.Claim(job)).join();
      if (request.length > 0) {
        node.ask(driver, new Message.Result(job, node.respond(request))).join();
      }
      return true;
    } finally {
      running.remove(job);
    }
  }

  private void watchDriver() {
    var later = CompletableFuture.delayedExecutor(SECONDS_BETWEEN_PINGS, TimeUnit.SECONDS);
    later.execute(
        () -> {
          if (!stopped.get()) {
            var unused =
                node.ping(driver)
                    .whenCompleteAsync(
                        (there, lost) -> {
                          if (lost == null) {
                            watchDriver();
                          } else {
                            stop();
                          }
                        });
          }
        });
  }

  private void stop() {
    if (!stopped.getAndSet(true)) {
      IN_THIS_JVM.remove(driver, this);
      node.stopAnswering();
      service.close();
      // A moment later, so that the reply to a Stop gets out.
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(node::close);
    }
  }
}
