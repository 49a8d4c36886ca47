package dev.goose.internal.remote.worker;

import dev.goose.internal.remote.protocol.Messages;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The values that the rest of a gang has sent one job, perhaps before it came. Thread-safe. */
final class Mailbox {
  private final Map<Long, Messages.Forward> arrived = new HashMap<>();
  private boolean closed;

  synchronized void put(Messages.Forward value) {
    if (!closed) {
      arrived.put(value.key(), value);
      notifyAll();
    }
  }

  /** Takes out a value, or returns null if it does not come in time or this is closed first. */
  synchronized Messages.@Nullable Forward take(long key, long patienceNanos) {
    long end = System.nanoTime() + patienceNanos;
    try {
      while (!closed && !arrived.containsKey(key) && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return arrived.remove(key);
  }

  synchronized boolean isClosed() {
    return closed;
  }

  /** Takes no more values, and ends any wait for one. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** Closes it, and drops what has not been taken. */
  synchronized void discard() {
    close();
    arrived.clear();
  }
}
