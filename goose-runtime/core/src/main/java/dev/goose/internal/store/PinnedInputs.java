package dev.goose.internal.store;

import dev.goose.annotations.DataFile;
import dev.goose.internal.memory.Reservation;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.Sizes;
import dev.goose.internal.value.Immutables;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The large values among one attempt's arguments, which stay on the heap while it runs. */
public final class PinnedInputs implements Reservation.Inputs {
  public static final PinnedInputs NONE = new PinnedInputs();

  /** The length from which it pays to size another value, to rule out that it holds an array. */
  private static final int LONG_ARRAY = 1 << 15;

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
    for (Handle handle : handles) {
      bytes += handle.bytesToPin();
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
      handles.forEach(handle -> handle.unpin(true, mayShare(result, Handle.peek(handle))));
    }
  }

  /** Returns whether two values may have an object in common whose identity matters. */
  public static boolean mayShare(@Nullable Object one, @Nullable Object other) {
    if (isSelfContained(one) || isSelfContained(other)) {
      return false;
    }
    return one == other || (couldHold(one, other) && couldHold(other, one));
  }

  /** A data file is never copied by a spill. */
  private static boolean isSelfContained(@Nullable Object value) {
    return Immutables.includes(value) || value instanceof DataFile;
  }

  /** Returns false if the second is an array of numbers that the first cannot have in it. */
  private static boolean couldHold(@Nullable Object holder, @Nullable Object array) {
    if (!isPrimitiveArray(array)) {
      return true;
    }
    int length = Array.getLength(array);
    return !isPrimitiveArray(holder) && (length < LONG_ARRAY || !(Sizes.of(holder) < length));
  }

  private static boolean isPrimitiveArray(@Nullable Object value) {
    return value != null && value.getClass().isArray() && !(value instanceof Object[]);
  }
}
