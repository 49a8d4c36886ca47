package dev.goose.internal.store;

import dev.goose.annotations.Outcome;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a value that needs more than the garbage collector. Wherever a handle is expected, any
 * other object stands for itself, so an ordinary value costs no wrapper.
 */
public abstract class Handle {

  private static final Handle NULL = new Leased(null, null);

  protected Handle() {}

  /** Returns the handle of a value that holds no files. */
  public static Object of(@Nullable Object value) {
    return value == null ? NULL : value;
  }

  /** Returns the handle of a value, taking over the caller's hold on its files. */
  public static Object of(@Nullable Object value, @Nullable Lease lease) {
    return lease == null ? of(value) : new Leased(value, lease);
  }

  /** Returns the value that a handle stands for. */
  public static @Nullable Object valueOf(Object handle) {
    return handle instanceof Handle wrapper ? wrapper.value() : handle;
  }

  /** As {@link #valueOf}, for a caller that keeps no part of the value. */
  public static @Nullable Object peek(Object handle) {
    return handle instanceof Handle wrapper ? wrapper.load() : handle;
  }

  /** Returns what anything that holds parts of the value must keep alive, such as its files. */
  public static @Nullable Lease filesOf(Object handle) {
    return handle instanceof Handle wrapper ? wrapper.files() : null;
  }

  /** Returns what counts the value's holders, if anything does. */
  public static @Nullable Lease leaseOf(Object handle) {
    return handle instanceof Handle wrapper ? wrapper.lease() : null;
  }

  /** Returns an estimate of the value's size. */
  public static double bytesOf(Object handle) {
    return handle instanceof Handle wrapper ? wrapper.bytes() : Sizes.of(handle);
  }

  /** Returns the size of a value that is counted and has one holder, or else zero. */
  public static double soleBytesOf(Object handle) {
    Lease lease = leaseOf(handle);
    double bytes = lease != null && lease.hasOneHolder() ? bytesOf(handle) : 0;
    return Double.isNaN(bytes) ? 0 : bytes;
  }

  /** Adds a hold on a value, for a matching {@link #release}. */
  public static void retain(Object handle) {
    Lease lease = leaseOf(handle);
    if (lease != null) {
      lease.retain();
    }
  }

  /** Lets go of a value, which frees its files if nothing else holds them. */
  public static void release(@Nullable Object handle) {
    Lease lease = handle == null ? null : leaseOf(handle);
    if (lease != null) {
      lease.release();
    }
  }

  protected abstract @Nullable Object value();

  protected @Nullable Lease lease() {
    return null;
  }

  protected double bytes() {
    return Sizes.of(value());
  }

  @Nullable Lease files() {
    return lease();
  }

  @Nullable Object load() {
    return value();
  }

  /** Returns whether it can be spilled, in whole or in part. Only then do the next three matter. */
  boolean isManaged() {
    return false;
  }

  long bytesToPin() {
    return 0;
  }

  /** Keeps the value from being spilled, until a matching {@link #unpin}. */
  void pin() {}

  /**
   * Ends a pin.
   *
   * @param read whether one of its readers is now done with it
   * @param nowShared whether another value may now hold some of its objects
   */
  void unpin(boolean read, boolean nowShared) {}

  /** Stands where a value would have been. */
  public abstract static sealed class Absent extends Handle {
    /** Returns what becomes of a call that reads some handles, or null if none is absent. */
    public static @Nullable Absent among(Object[] handles) {
      Absent found = null;
      for (Object handle : handles) {
        if (handle instanceof Absent absent) {
          found = found == null ? absent : found.orElse(absent);
        }
      }
      return found;
    }

    /**
     * Returns what becomes of a call that reads this and another. If either was left out, so is the
     * call; otherwise a failure counts before a skip, and first of all one that no outcome takes.
     */
    public Absent orElse(Absent other) {
      return other.precedence() > precedence() ? other : this;
    }

    private int precedence() {
      if (this instanceof Failed failed) {
        return failed.isOfKeys() ? 1 : 2;
      }
      return this instanceof Unneeded ? 3 : 0;
    }

    @Override
    protected @Nullable Object value() {
      return null;
    }

    @Override
    protected double bytes() {
      return 0;
    }
  }

  /** Stands for the value of a call that failed, or that read a failure. */
  public static final class Failed extends Absent {
    private final Outcome.Failure<?> failure;
    private final boolean ofKeys;

    public Failed(Outcome.Failure<?> failure, boolean ofKeys) {
      this.failure = failure;
      this.ofKeys = ofKeys;
    }

    /** Returns the task that failed, its keys and the cause. */
    public Outcome.Failure<?> failure() {
      return failure;
    }

    /** Returns whether it has reached only mapped steps, and so can be some keys' outcome. */
    public boolean isOfKeys() {
      return ofKeys;
    }

    @Override
    protected @Nullable Object value() {
      return failure.value();
    }
  }

  /** Stands for the value of a call that a condition skipped. */
  public static final class Skipped extends Absent {
    private final int condition;

    public Skipped(int condition) {
      this.condition = condition;
    }

    /** Returns the index of the port that was false. */
    public int condition() {
      return condition;
    }
  }

  /** Stands for the value of a call that was left out, since nothing that runs reads it. */
  public static final class Unneeded extends Absent {
    public static final Unneeded HANDLE = new Unneeded();

    private Unneeded() {}
  }

  private static final class Leased extends Handle {
    private final @Nullable Object value;
    private final @Nullable Lease lease;

    Leased(@Nullable Object value, @Nullable Lease lease) {
      this.value = value;
      this.lease = lease;
    }

    @Override
    protected @Nullable Object value() {
      return value;
    }

    @Override
    protected @Nullable Lease lease() {
      return lease;
    }
  }
}
