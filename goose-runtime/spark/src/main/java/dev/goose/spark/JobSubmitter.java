package dev.goose.spark;

import dev.goose.GooseException;
import dev.goose.spi.JobDescription;
import dev.goose.spi.NodeLostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gets slots from Spark for the jobs that have no reply yet, and gives each job to its worker at
 * most once. Jobs that come together share a Spark job, which costs several times what a task does.
 * Thread-safe.
 */
final class JobSubmitter implements AutoCloseable {
  /** How long a job waits for others that were started with it. */
  private static final long GATHERING_NANOS = 500_000;

  /** Spark starts its jobs one at a time, and any that came faster than this would queue there. */
  private static final long NANOS_BETWEEN_SPARK_JOBS = 6_000_000;

  private static final int MOST_SUBMISSIONS = 4;
  private static final int MOST_NAMES = 5;
  private static final byte[] CLAIMED = new byte[0];

  private static final class Job {
    final long id;
    final String worker;
    final ExecutorId executor;
    final JobDescription description;
    final AtomicReference<byte[]> request;
    final AtomicInteger submissions = new AtomicInteger();
    final CompletableFuture<byte[]> reply = new CompletableFuture<>();

    Job(long id, String worker, ExecutorId executor, JobDescription description, byte[] request) {
      this.id = id;
      this.worker = worker;
      this.executor = executor;
      this.description = description;
      this.request = new AtomicReference<>(request);
    }
  }

  private final SparkJobs spark;
  private final SlotSize slot;
  private final RpcNode node;
  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, Job> open = new ConcurrentHashMap<>();
  private final BlockingQueue<Job> unsubmitted = new LinkedBlockingQueue<>();
  private final Thread submitter = RpcNode.daemons("goose-submit").newThread(this::submitAll);

  JobSubmitter(SparkJobs spark, SlotSize slot, RpcNode node) {
    this.spark = spark;
    this.slot = slot;
    this.node = node;
    node.handle(this::answer);
    submitter.start();
  }

  /** Returns a worker's reply to a job. */
  CompletableFuture<byte[]> submit(
      String worker, ExecutorId executor, JobDescription description, byte[] request) {
    Job job = new Job(ids.incrementAndGet(), worker, executor, description, request);
    open.put(job.id, job);
    unsubmitted.add(job);
    return job.reply.whenComplete((reply, fault) -> open.remove(job.id));
  }

  void loseThoseOf(String worker) {
    open.values().stream()
        .filter(job -> job.worker.equals(worker))
        .forEach(job -> job.reply.completeExceptionally(new NodeLostException(worker)));
  }

  @Override
  public void close() {
    submitter.interrupt();
  }

  /** Replies to a worker's claim or result. */
  private Object answer(Message<?> message) {
    if (message instanceof Message.Claim claim) {
      Job job = open.get(claim.job());
      return job == null ? CLAIMED : job.request.getAndSet(CLAIMED);
    }
    Message.Result result = (Message.Result) message;
    Job job = open.get(result.job());
    return job != null && job.reply.complete(result.reply());
  }

  private void submitAll() {
    try {
      for (long due = System.nanoTime(); ; due = System.nanoTime() + NANOS_BETWEEN_SPARK_JOBS) {
        List<Job> jobs = new ArrayList<>(List.of(unsubmitted.take()));
        LockSupport.parkNanos(Math.max(GATHERING_NANOS, due - System.nanoTime()));
        unsubmitted.drainTo(jobs);
        try {
          submitTogether(jobs);
        } catch (RuntimeException | Error e) {
          jobs.forEach(job -> fail(job, e));
        }
      }
    } catch (InterruptedException e) {
      // This has been closed.
    }
  }

  private void submitTogether(List<Job> jobs) {
    List<SparkJobs.Task<String>> tasks = new ArrayList<>();
    List<Job> owners = new ArrayList<>();
    for (Job job : jobs) {
      var hold = new ExecutorWorker.HoldSlot(node.address(), node.secret, job.worker, job.id);
      for (int i = 0; i < slot.neededBy(job.description); i++) {
        tasks.add(new SparkJobs.Task<>(job.executor, hold));
        owners.add(job);
      }
    }
    SparkJobs.Submitted<String> submitted = spark.submit(nameOf(jobs), tasks);
    for (Job job : jobs) {
      var unused =
          submitted
              .results()
              .get(owners.indexOf(job))
              .whenComplete((obstacle, fault) -> settle(job, obstacle, fault));
    }
    var unused =
        CompletableFuture.allOf(
                jobs.stream().map(job -> job.reply).toArray(CompletableFuture<?>[]::new))
            .exceptionally(
                fault -> {
                  submitted.cancel();
                  return null;
                });
  }

  /**
   * Sees to a job that has no reply although its slot is gone. Unless a user has cancelled it or
   * its worker is lost, it gets another: Spark may have given up for the sake of a different task.
   */
  private void settle(Job job, @Nullable String obstacle, @Nullable Throwable fault) {
    if (job.reply.isDone()) {
      return;
    } else if (fault != null && SparkJobs.isCancellation(fault)) {
      fail(job, fault);
      return;
    }
    var unused =
        node.ping(job.worker)
            .whenComplete(
                (there, lost) -> {
                  if (lost != null) {
                    job.reply.completeExceptionally(lost);
                  } else if (job.submissions.incrementAndGet() < MOST_SUBMISSIONS) {
                    unsubmitted.add(job);
                  } else {
                    fail(job, fault != null ? fault : new GooseException(String.valueOf(obstacle)));
                  }
                });
  }

  private static void fail(Job job, Throwable cause) {
    String message =
        "Spark ended the job '%s': %s".formatted(nameOf(List.of(job)), cause.getMessage());
    job.reply.completeExceptionally(new GooseException(message, cause));
  }

  /** Returns a name such as "load, clean (80 calls)". */
  private static String nameOf(List<Job> jobs) {
    List<String> tasks =
        jobs.stream().flatMap(job -> job.description.tasks().stream()).distinct().toList();
    if (tasks.isEmpty()) {
      return "GOOSE: gather or take keys";
    }
    int calls = jobs.stream().mapToInt(job -> job.description.calls()).sum();
    String names = String.join(", ", tasks.subList(0, Math.min(MOST_NAMES, tasks.size())));
    String more = tasks.size() > MOST_NAMES ? " and " + (tasks.size() - MOST_NAMES) + " more" : "";
    return names + more + (calls > tasks.size() ? " (" + calls + " calls)" : "");
  }
}
