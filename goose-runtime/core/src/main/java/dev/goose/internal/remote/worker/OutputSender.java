package dev.goose.internal.remote.worker;

import dev.goose.GooseException;
import dev.goose.annotations.TaskContext;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.spi.NodeLostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends a driver the lines that its run's tasks print here, in order, on a thread that lasts while
 * there are any. Printing never waits for the driver. The limit is a rate, so that a flood does not
 * silence the rest of a long run. Thread-safe.
 */
final class OutputSender {
  private static final int MOST_CHARS = 1_000_000;
  private static final int CHARS_A_SECOND = 100_000;
  private static final Duration BETWEEN_MESSAGES = Duration.ofMillis(50);
  private static final Duration BETWEEN_NOTICES = Duration.ofSeconds(5);

  /** How long the end of a job or a pass waits for a driver, which may be frozen. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** One of the two streams, as one thread of a job writes to it. */
  record Source(Object job, Thread thread, boolean error) {}

  private final String worker;
  private final Peers peers;
  private final String driver;

  private final Map<Source, OpenLine> open = new LinkedHashMap<>();
  private List<Messages.Line> unsent = new ArrayList<>();
  private int unsentChars;
  private long dropped;
  private long noticeDueAt = System.nanoTime();
  private double allowance = MOST_CHARS;
  private long allowedAt = System.nanoTime();
  private @Nullable Thread thread;

  /** Completes when the lines that are unsent now have been printed. */
  private CompletableFuture<Void> next = new CompletableFuture<>();

  OutputSender(String worker, Peers peers, String driver) {
    this.worker = worker;
    this.peers = peers;
    this.driver = driver;
  }

  /** Takes some bytes from a call, or from some task if it is not known which. */
  @SuppressWarnings("ReferenceEquality") // Each attempt is one object.
  synchronized void write(
      Source source, @Nullable TaskContext call, byte[] bytes, int offset, int length) {
    OpenLine line = open.remove(source);
    for (int i = offset; i < offset + length; i++) {
      if (line != null && (line.call != call || line.isFullBefore(bytes[i]))) {
        add(source, line);
        line = null;
      }
      line = line == null ? new OpenLine(call, worker) : line;
      if (bytes[i] == '\n') {
        add(source, line);
        line = null;
      } else {
        line.add(bytes[i]);
      }
    }
    if (line != null) {
      open.put(source, line);
    }
    if (thread == null) {
      thread = new Thread(this::sendAll, "goose-output");
      thread.setDaemon(true);
      // With the task's loader, it would pass for one of the task's own threads.
      thread.setContextClassLoader(OutputSender.class.getClassLoader());
      thread.start();
    }
  }

  /** Takes the lines that a job has left unfinished as they are. */
  synchronized void endLinesOf(Object job) {
    end(line -> line.getKey().job().equals(job));
  }

  /** Waits until the driver has printed the lines so far. */
  void flush() {
    CompletableFuture<Void> printed;
    synchronized (this) {
      if (thread == null) {
        return;
      }
      printed = next;
      noticeDueAt = System.nanoTime();
      LockSupport.unpark(thread);
    }
    Waiting.within(PATIENCE, List.of(printed));
  }

  private void end(Predicate<Map.Entry<Source, OpenLine>> which) {
    for (Source source : open.entrySet().stream().filter(which).map(Map.Entry::getKey).toList()) {
      add(source, Objects.requireNonNull(open.remove(source)));
    }
  }

  private void add(Source source, OpenLine line) {
    long now = System.nanoTime();
    double earned = (now - allowedAt) / 1e9 * CHARS_A_SECOND;
    allowance = Math.min(MOST_CHARS - unsentChars, allowance + earned);
    allowedAt = now;
    String text = line.text();
    if (text.length() > allowance) {
      dropped++;
    } else {
      allowance -= text.length();
      unsentChars += text.length();
      unsent.add(new Messages.Line(source.error(), text));
    }
  }

  private void sendAll() {
    for (boolean more = true; more; ) {
      List<Messages.Line> lines;
      CompletableFuture<Void> printed;
      synchronized (this) {
        lines = takeUnsent();
        printed = next;
        next = new CompletableFuture<>();
        more = !lines.isEmpty() || !open.isEmpty() || dropped > 0;
        thread = more ? thread : null;
      }
      if (!lines.isEmpty()) {
        send(lines);
      }
      printed.complete(null);
      LockSupport.parkNanos(more ? BETWEEN_MESSAGES.toNanos() : 0);
    }
  }

  private List<Messages.Line> takeUnsent() {
    end(line -> line.getValue().isOverdue());
    List<Messages.Line> lines = unsent;
    if (dropped > 0 && System.nanoTime() - noticeDueAt >= 0) {
      String notice = "[%s] %s lines were left out, as tasks printed too much";
      lines.add(new Messages.Line(true, notice.formatted(worker, dropped)));
      dropped = 0;
      noticeDueAt = System.nanoTime() + BETWEEN_NOTICES.toNanos();
    }
    unsent = new ArrayList<>();
    unsentChars = 0;
    return lines;
  }

  private void send(List<Messages.Line> lines) {
    try {
      peers.call(driver, new Messages.Print(lines), new CompletableFuture<>());
    } catch (NodeLostException | GooseException | OutOfMemoryError e) {
      // The run fails or goes on for reasons of its own, and never for its tasks' text.
    }
  }
}
