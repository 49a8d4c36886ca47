package dev.goose.internal.storage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** Leases that must not outlive something, held weakly until that ends. Thread-safe. */
public final class Leases implements AutoCloseable {
  private final Set<Lease> members = Collections.newSetFromMap(new WeakHashMap<>());
  private boolean closed;

  /** Starts with none. */
  public Leases() {}

  /** Adds a lease, or frees it at once if this is closed. */
  public void add(Lease lease) {
    synchronized (this) {
      if (!closed) {
        members.add(lease);
        return;
      }
    }
    lease.revoke();
  }

  /** Frees each lease that still has holders. */
  @Override
  public void close() {
    List<Lease> left;
    synchronized (this) {
      closed = true;
      left = new ArrayList<>(members);
      members.clear();
    }
    left.forEach(Lease::revoke);
  }
}
