package dev.goose.spark;

import dev.goose.plan.WorkerSpec;
import dev.goose.spi.WorkerService;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;

/** The worker that one driver has in an executor's JVM. It outlives the task that starts it. */
final class ExecutorWorker {
  /** By the address of their driver, since an application may have several. */
  private static final Map<String, ExecutorWorker> IN_THIS_JVM = new ConcurrentHashMap<>();

  private final String driver;
  private final RpcNode node;
  private final WorkerService service;
  private final Map<Long, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();

  private ExecutorWorker(Start settings) {
    SparkEnv spark = SparkEnv.get();
    ExecutorId executor = ExecutorId.here();
    long memory = Runtime.getRuntime().maxMemory();
    var spec =
        new WorkerSpec(
            executor.toString(), settings.slots(), memory, settings.gpus(), List.of(), 1, 1, false);
    Path scratch = spark.blockManager().diskBlockManager().localDirs()[0].toPath();
    boolean sharesDisk = executor.id().equals(ExecutorId.DRIVER);
    driver = settings.driver();
    node = new RpcNode(spark, settings.secret(), this::answer);
    try {
      service =
          WorkerService.start(
              node, new WorkerService.Options(spec, scratch, Long.MAX_VALUE, sharesDisk));
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /**
   * Starts the worker of an executor, and gives its address. If Spark runs this on another
   * executor, it gives no address.
   *
   * @param driver the address of the driver's node
   * @param secret what the nodes must know, if the application has no secret of its own
   */
  record Start(ExecutorId executor, String driver, String secret, int slots, int gpus)
      implements SparkJobs.Action<String> {
    @Override
    public String run(TaskContext task) {
      return !executor.id().equals(ExecutorId.here().id())
          ? ""
          : IN_THIS_JVM.computeIfAbsent(driver, unused -> new ExecutorWorker(this)).node.address();
    }

    @Override
    public String toString() {
      return "Start[" + executor + "]";
    }
  }

  /**
   * Holds a slot while a worker runs a job. That is this executor's, unless Spark chose another.
   */
  record HoldSlot(String driver, String secret, String worker, long job)
      implements SparkJobs.Action<Boolean> {
    @Override
    public Boolean run(TaskContext task) {
      ExecutorWorker here = IN_THIS_JVM.get(driver);
      if (here != null) {
        return awaitThrough(here.node, task);
      }
      try (RpcNode passing = new RpcNode(SparkEnv.get(), secret, message -> false)) {
        return awaitThrough(passing, task);
      }
    }

    /** Returns false if the worker cannot be reached, for which a retry would be no help. */
    private boolean awaitThrough(RpcNode node, TaskContext task) {
      while (!task.isInterrupted()) {
        Object ended = node.ask(worker, new Message.Await(job)).exceptionally(lost -> lost).join();
        if (!ended.equals(false)) {
          return ended.equals(true);
        }
      }
      return false;
    }

    @Override
    public String toString() {
      return "HoldSlot[" + job + "]";
    }
  }

  private Object answer(Message message) {
    if (message instanceof Message.Await await) {
      return running
          .computeIfAbsent(
              await.job(), job -> CompletableFuture.supplyAsync(() -> run(job), node.threads))
          .copy()
          .completeOnTimeout(false, 1, TimeUnit.SECONDS)
          .join();
    } else if (message instanceof Message.Stop) {
      IN_THIS_JVM.remove(driver);
      service.close();
      // A moment later, so that the reply gets out.
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(node::close);
    }
    return true;
  }

  /** Runs a job unless it has run before, and returns true once the driver has its reply. */
  private boolean run(long job) {
    try {
      if (node.ask(driver, new Message.Claim(job)).join() instanceof byte[] request) {
        node.ask(driver, new Message.Result(job, node.respond(request))).join();
      }
      return true;
    } finally {
      running.remove(job);
    }
  }
}
