package dev.goose.internal.remote.driver;

import dev.goose.internal.dispatch.ThreadCache;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Messages.PassId;
import dev.goose.internal.remote.protocol.Messages.Reply;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.spi.JobDescription;
import dev.goose.spi.NodeLostException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run's requests to one worker: what it has been told, and what it is yet to free. Frees go
 * with the next message, but for large ones, which cannot wait for that. Thread-safe.
 */
final class WorkerChannel {
  private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  final RemoteWorker worker;

  /** The run's values of which it has a copy. */
  final Set<RemoteValue> held = ConcurrentHashMap.newKeySet();

  private final RemoteRun run;
  private final ThreadCache threads;
  private final Set<Long> inputsSent = new HashSet<>();
  private List<Long> toFree = new ArrayList<>();
  private boolean urgent;

  /** The latest frees that went by themselves, which nothing may overtake. */
  private CompletableFuture<?> freeing = DONE;

  private CompletableFuture<?> ending = freeing;

  // The last pass that it was sent a job of, that it is known to have opened, and to cancel.
  private @Nullable PassId asked;
  private @Nullable PassId opened;
  private @Nullable PassId cancelled;

  WorkerChannel(RemoteRun run, RemoteWorker worker) {
    this.run = run;
    this.worker = worker;
    threads = run.backend.threads;
  }

  /**
   * Has a job run, sending with it those of the flow's inputs that the worker has not had. No
   * thread waits for the reply.
   *
   * @param onReply given null if the worker is lost
   * @return what completes once that has returned
   */
  CompletableFuture<?> runJob(
      RemotePass pass,
      long id,
      List<Long> inputs,
      byte[] job,
      JobDescription description,
      Consumer<@Nullable Reply> onReply) {
    List<Long> unsent;
    boolean isOpen;
    CompletableFuture<?> earlier;
    synchronized (this) {
      asked = pass.id;
      isOpen = pass.id.equals(opened);
      unsent = inputs.stream().filter(inputsSent::add).toList();
      earlier = freeing;
    }
    List<Messages.PackedValue> attached = run.sender.pack(unsent);
    earlier.join();
    // Only now that it is known to have been asked, so that the end of the pass cannot miss it.
    if (pass.status().hasEnded()) {
      onReply.accept(new Messages.Declined(List.of()));
      return DONE;
    }
    Messages.OpenPass open = isOpen ? null : pass.opening(worker);
    return send(
        pass,
        new Messages.RunJob(pass.id, id, open, takeFrees(), attached, job),
        description,
        onReply);
  }

  synchronized void free(long value, boolean large) {
    toFree.add(value);
    urgent |= large;
  }

  /** Frees a value before any job that is sent from now on can read it. */
  synchronized void freeBeforeNextJob(long value) {
    free(value, true);
    flush();
  }

  /** Starts to free what cannot wait, and returns whether any such frees are under way. */
  synchronized boolean flush() {
    if (urgent) {
      freeing =
          ask(new Messages.Free(run.id, takeFrees()))
              .thenAccept(bytes -> worker.diskBytes = bytes == null ? 0 : bytes)
              .exceptionally(fault -> null); // The next job for this worker will meet it too.
      var unused = freeing.thenRunAsync(run.backend.dispatcher::dispatch, threads);
    }
    return !freeing.isDone();
  }

  /** Ends a pass, and returns the reply to come, which is null if there is none. */
  synchronized CompletableFuture<Messages.@Nullable EndReply> end(PassId pass, boolean closing) {
    if (!closing && !urgent && !pass.equals(asked)) {
      return freeing.thenApply(unused -> null);
    }
    boolean late = !ending.isDone();
    CompletableFuture<Messages.@Nullable EndReply> reply =
        ask(new Messages.EndPass(pass, takeFrees(), closing)).handle(this::noteEnd);
    ending = reply;
    // A worker that has yet to answer the end of the last pass is not waited for again.
    return late ? CompletableFuture.completedFuture(null) : reply;
  }

  /** Interrupts the worker's tasks of a pass, without waiting. */
  synchronized void cancel(PassId pass) {
    if (!pass.equals(cancelled)) {
      cancelled = pass;
      threads.execute(() -> worker.callIfThere(new Messages.CancelPass(pass)));
    }
  }

  /** A fault in tidying up must not take the place of a run's result, or of why it has none. */
  private Messages.@Nullable EndReply noteEnd(
      Messages.@Nullable EndReply ended, @Nullable Throwable fault) {
    if (fault != null) {
      Peers.LOG.log(
          System.Logger.Level.WARNING,
          "Could not end a run on '%s': %s".formatted(worker, fault.getMessage()));
    } else if (ended != null) {
      worker.diskBytes = ended.diskBytes();
    }
    return ended;
  }

  private CompletableFuture<?> send(
      RemotePass pass,
      Messages.RunJob job,
      JobDescription description,
      Consumer<@Nullable Reply> onReply) {
    Peers.Exchange<Reply> exchange = worker.submit(job, description);
    return threads.submitAfter(
        exchange.ended(),
        () -> {
          Reply reply;
          try {
            reply = worker.await(exchange);
            if (reply instanceof Messages.NotInstalled) {
              run.install(worker);
              return send(pass, job.opening(pass.opening(worker)), description, onReply);
            }
            noteOpened(pass.id);
          } catch (NodeLostException e) {
            reply = null;
          }
          onReply.accept(reply);
          return DONE;
        });
  }

  private synchronized void noteOpened(PassId pass) {
    opened = pass.equals(asked) ? asked : opened;
  }

  /** Sends a request after the frees so far, on another thread, as the worker may be frozen. */
  private <R> CompletableFuture<@Nullable R> ask(Messages.Request<R> request) {
    return freeing.thenApplyAsync(unused -> worker.callIfThere(request), threads);
  }

  private synchronized List<Long> takeFrees() {
    List<Long> ids = toFree;
    toFree = new ArrayList<>();
    urgent = false;
    return ids;
  }
}
