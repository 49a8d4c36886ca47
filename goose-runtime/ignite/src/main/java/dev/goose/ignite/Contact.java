package dev.goose.ignite;

import dev.goose.ignite.Messages.PassId;
import dev.goose.ignite.Messages.Reply;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What one run has to do with one worker: what it has been told, and what it is yet to free. Frees
 * go with the next message, but for large ones, which cannot wait for that. Thread-safe.
 */
final class Contact {
  final Member member;

  private final Session session;
  private final Set<Long> inputsSent = new HashSet<>();
  private List<Long> toFree = new ArrayList<>();
  private boolean urgent;

  /** The latest frees that went by themselves, which nothing may overtake. */
  private CompletableFuture<?> freeing = CompletableFuture.completedFuture(null);

  /** The last pass that it was sent work of, and the last that it is known to have opened. */
  private @Nullable PassId asked;

  private @Nullable PassId opened;

  Contact(Session session, Member member) {
    this.session = session;
    this.member = member;
  }

  /** Has a batch run, sending with it those of the flow's inputs that the worker has not had. */
  Reply work(Mission mission, long id, List<Long> inputs, byte[] batch) throws NodeLostException {
    List<Long> unsent;
    boolean isOpen;
    CompletableFuture<?> earlier;
    synchronized (this) {
      asked = mission.id;
      isOpen = mission.id.equals(opened);
      unsent = inputs.stream().filter(inputsSent::add).toList();
      earlier = freeing;
    }
    List<Messages.Parcel> enclosed = session.depot.pack(unsent);
    earlier.join();
    // Only now that it is known to have been asked, so that the end of the pass cannot miss it.
    if (mission.pass.status().hasEnded()) {
      return new Messages.Declined(List.of());
    }
    Reply reply = send(mission, id, isOpen, enclosed, batch);
    while (reply instanceof Messages.NotInstalled) {
      session.install(member);
      reply = send(mission, id, false, enclosed, batch);
    }
    synchronized (this) {
      opened = mission.id.equals(asked) ? asked : opened;
    }
    return reply;
  }

  synchronized void free(long value, boolean large) {
    toFree.add(value);
    urgent |= large;
  }

  /** Starts to free what cannot wait, and returns null if there is no such thing. */
  synchronized @Nullable CompletableFuture<?> flush() {
    if (!urgent) {
      return null;
    }
    freeing =
        ask(new Messages.Free(session.id, takeFrees()))
            .thenAccept(bytes -> member.diskBytes = bytes == null ? 0 : bytes)
            .exceptionally(fault -> null); // The next work for this worker will meet it too.
    return freeing;
  }

  /** Ends a pass, and returns the reply to come, which is null if there is no need for one. */
  synchronized CompletableFuture<Messages.@Nullable Ended> end(PassId pass, boolean closing) {
    return closing || urgent || pass.equals(asked)
        ? ask(new Messages.End(pass, takeFrees(), closing))
        : freeing.thenApply(unused -> null);
  }

  /** Interrupts the worker's tasks of a pass, without waiting. */
  void halt(PassId pass) {
    var unused =
        CompletableFuture.runAsync(() -> tell(new Messages.Halt(pass)), session.driver.threads);
  }

  private Reply send(
      Mission mission, long id, boolean isOpen, List<Messages.Parcel> enclosed, byte[] batch)
      throws NodeLostException {
    Messages.Open open = isOpen ? null : mission.opening(member);
    return member.call(new Messages.Work(mission.id, id, open, takeFrees(), enclosed, batch));
  }

  /** Sends a request after the frees so far, on another thread, as the worker may be frozen. */
  private <R> CompletableFuture<@Nullable R> ask(Messages.Request<R> request) {
    return freeing.thenApplyAsync(unused -> tell(request), session.driver.threads);
  }

  private <R> @Nullable R tell(Messages.Request<R> request) {
    try {
      return member.alive ? member.call(request) : null;
    } catch (NodeLostException e) {
      return null; // What it held has gone with it.
    }
  }

  private synchronized List<Long> takeFrees() {
    List<Long> ids = toFree;
    toFree = new ArrayList<>();
    urgent = false;
    return ids;
  }
}
