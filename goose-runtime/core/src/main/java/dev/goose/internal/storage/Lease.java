package dev.goose.internal.storage;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the holders of something that the garbage collector cannot free. It starts with one
 * holder, and holds its parts until the last lets go. Thread-safe.
 */
public class Lease {
  private final AtomicInteger holders = new AtomicInteger(1);
  private final List<Lease> parts;

  protected Lease(Collection<? extends Lease> parts) {
    this.parts = List.copyOf(parts);
    this.parts.forEach(Lease::retain);
  }

  /** Returns a lease that keeps others alive. */
  public static Lease over(Collection<? extends Lease> parts) {
    return new Lease(parts);
  }

  public final boolean hasOneHolder() {
    return holders.get() == 1;
  }

  /** Adds a holder. */
  public final void retain() {
    holders.incrementAndGet();
  }

  /** Removes a holder, and frees whatever then has none. */
  public final void release() {
    if (holders.decrementAndGet() != 0) {
      return;
    }
    free();
    Deque<Lease> letGo = parts.isEmpty() ? null : new ArrayDeque<>(parts);
    while (letGo != null && !letGo.isEmpty()) {
      Lease lease = letGo.pop();
      if (lease.holders.decrementAndGet() == 0) {
        lease.free();
        letGo.addAll(lease.parts);
      }
    }
  }

  /** Frees this now, though not its parts. Holders that let go later free nothing. */
  final void revoke() {
    if (holders.getAndSet(Integer.MIN_VALUE / 2) > 0) {
      free();
    }
  }

  /** Frees what this stands for, once it has no holder. */
  protected void free() {}

  /** Hears that the caller of the run has been given what this stands for. */
  protected void delivered() {}

  List<Lease> parts() {
    return parts;
  }
}
