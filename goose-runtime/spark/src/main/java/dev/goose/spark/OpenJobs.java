package dev.goose.spark;

import dev.goose.spi.NodeLostException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The jobs that have no reply yet. Each is given out at most once. Thread-safe. */
final class OpenJobs {
  /** A job, whose request is null once its worker has claimed it. */
  record Job(
      long id,
      String worker,
      AtomicReference<byte @Nullable []> request,
      CompletableFuture<byte[]> reply) {
    void lose() {
      reply.completeExceptionally(new NodeLostException(worker));
    }
  }

  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, Job> jobs = new ConcurrentHashMap<>();

  Job open(String worker, byte[] request) {
    var job =
        new Job(
            ids.incrementAndGet(),
            worker,
            new AtomicReference<>(request),
            new CompletableFuture<>());
    jobs.put(job.id(), job);
    var unused = job.reply().whenComplete((reply, fault) -> jobs.remove(job.id()));
    return job;
  }

  /** Replies to a worker's claim or result. */
  Object answer(Message<?> message) {
    if (message instanceof Message.Claim claim) {
      Job job = jobs.get(claim.job());
      byte[] request = job == null ? null : job.request().getAndSet(null);
      return request == null ? new byte[0] : request;
    }
    Message.Result result = (Message.Result) message;
    Job job = jobs.get(result.job());
    return job != null && job.reply().complete(result.reply());
  }

  void loseThoseOf(String worker) {
    jobs.values().stream().filter(job -> job.worker().equals(worker)).forEach(Job::lose);
  }
}
