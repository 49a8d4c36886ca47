package dev.goose.internal.store;

import dev.goose.annotations.Outcome;
import dev.goose.internal.program.Keys;
import dev.goose.internal.storage.Lease;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The handles of a mapped step, which a reader sees as a map, nested for a cross product. */
public final class Gathered extends Handle {
  private static final int SIZED_CELLS = 64;

  private final List<Keys> axes;
  private final Object[] handles;
  private final boolean outcomes;
  private final @Nullable Lease lease;
  private @Nullable KeyedMap value;
  private volatile Runnable whenFreed = () -> {};

  private Gathered(List<Keys> axes, Object[] handles, boolean outcomes) {
    this.axes = axes;
    this.handles = handles;
    this.outcomes = outcomes;
    List<Lease> leases = new ArrayList<>();
    for (Object handle : handles) {
      Lease own = leaseOf(handle);
      if (own != null) {
        leases.add(own);
      }
    }
    lease =
        leases.isEmpty()
            ? null
            : new Lease(leases) {
              @Override
              protected void free() {
                whenFreed.run();
              }
            };
  }

  /** Takes over handles that are in key order, with the last axis varying fastest. */
  public static Gathered of(List<Keys> axes, Object[] handles, boolean outcomes) {
    Gathered gathered = new Gathered(axes, handles, outcomes);
    for (int i = 0; gathered.lease != null && i < handles.length; i++) {
      release(handles[i]);
    }
    return gathered;
  }

  /** Sets what to do when the last holder lets go, which is noticed only if a cell has a lease. */
  public void whenFreed(Runnable action) {
    whenFreed = action;
  }

  /** Returns the keys of each axis, outermost first. */
  public List<Keys> axes() {
    return axes;
  }

  /** Returns the handles, in key order. */
  public List<Object> cells() {
    return Collections.unmodifiableList(Arrays.asList(handles));
  }

  /** Returns whether readers see outcomes rather than values. */
  public boolean hasOutcomes() {
    return outcomes;
  }

  /** Makes the map once, as every call of a mapped task may read it. */
  @Override
  protected synchronized Object value() {
    if (value == null) {
      value = map(0, 0);
    }
    return value;
  }

  @Override
  protected @Nullable Lease lease() {
    return lease;
  }

  /** Asks a sample of the handles, since their values may be on other workers. */
  @Override
  protected double bytes() {
    int sampled = Math.min(handles.length, SIZED_CELLS);
    double bytes = 0;
    for (long i = 0; i < sampled; i++) {
      bytes += bytesOf(handles[(int) (i * handles.length / sampled)]);
    }
    return sampled == 0 ? 0 : bytes * handles.length / sampled;
  }

  /** Returns the map for one axis, given the position of the outer keys in their product. */
  private KeyedMap map(int depth, int outer) {
    Keys keys = axes.get(depth);
    // Each map has its own values, so that keeping an inner one does not keep them all.
    @Nullable Object[] values = new Object[keys.size()];
    for (int i = 0; i < values.length; i++) {
      int position = outer * values.length + i;
      values[i] = depth + 1 < axes.size() ? map(depth + 1, position) : entry(handles[position]);
    }
    return new KeyedMap(keys, Collections.unmodifiableList(Arrays.asList(values)));
  }

  private @Nullable Object entry(Object handle) {
    if (!outcomes) {
      return valueOf(handle);
    }
    return handle instanceof Failed failed
        ? failed.failure()
        : new Outcome.Success<>(valueOf(handle));
  }
}
