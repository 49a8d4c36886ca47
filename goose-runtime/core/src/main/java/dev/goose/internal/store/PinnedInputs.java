package dev.goose.internal.store;

import dev.goose.internal.memory.Reservation;
import dev.goose.internal.storage.Lease;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The large values among one attempt's arguments, which stay on the heap while it runs. */
public final class PinnedInputs implements Reservation.Inputs {
  public static final PinnedInputs NONE = new PinnedInputs();

  private final List<Handle> handles = new ArrayList<>(2);
  private boolean pinned;

  /** Returns whether a handle's value may have to be read back, and so belongs among these. */
  public static boolean takes(Handle handle) {
    return handle.isManaged();
  }

  /** Pins a value until the lease that it returns has no holder. */
  public static Lease pinWhileHeld(Object handle) {
    PinnedInputs one = new PinnedInputs();
    if (handle instanceof Handle wrapper && takes(wrapper)) {
      one.add(wrapper);
    }
    one.pin();
    return new Lease(List.of()) {
      @Override
      protected void free() {
        one.unpin();
      }
    };
  }

  public void add(Handle handle) {
    handles.add(handle);
  }

  /** Returns their size, whether or not they are on the heap. */
  public double bytes() {
    double bytes = 0;
    for (Handle handle : handles) {
      bytes += handle.bytes();
    }
    return bytes;
  }

  @Override
  public long bytesToPin() {
    long bytes = 0;
    for (int i = 0; i < handles.size(); i++) {
      bytes += handles.get(i).bytesToPin();
    }
    return bytes;
  }

  @Override
  public void pin() {
    if (!pinned && !handles.isEmpty()) {
      pinned = true;
      handles.forEach(Handle::pin);
    }
  }

  /** Returns the name of a gather that is loaded as it is read, and whose values have changed. */
  public @Nullable String changedGather() {
    for (int i = 0; i < handles.size(); i++) {
      String changed = handles.get(i) instanceof Gathered gather ? gather.findChange() : null;
      if (changed != null) {
        return changed;
      }
    }
    return null;
  }

  /** Lets them be spilled again, after an attempt that gave no result. */
  public void unpin() {
    if (pinned) {
      pinned = false;
      handles.forEach(handle -> handle.unpin(false, false));
    }
  }

  /** Lets them be spilled again, after a call whose result may hold parts of them. */
  public void unpin(@Nullable Object result) {
    if (pinned) {
      pinned = false;
      handles.forEach(
          handle -> handle.unpin(true, SharedParts.mayExist(result, Handle.peek(handle))));
    }
  }
}
