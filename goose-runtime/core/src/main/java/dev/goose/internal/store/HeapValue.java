package dev.goose.internal.store;

import dev.goose.annotations.DataFile;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.codec.Snapshot;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.Immutables;
import dev.goose.internal.value.LoadedOnDemand;
import dev.goose.internal.value.ValueDigest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The handle of a value that is large enough to count, and that can leave the heap and come back.
 *
 * <pre>
 * resident --claim--&gt; being spilled --drop--&gt; spilled --load--&gt; resident, and backed
 * </pre>
 *
 * A reader <i>pins</i> it, which keeps it resident and cancels a spill that is under way. One that
 * is backed can be dropped again without being written. Thread-safe, and pinning takes no lock,
 * since every call of a fan-out may read the same value.
 */
public final class HeapValue extends Handle {
  /** About what an object takes on the heap beyond what is written of it. */
  private static final int OBJECT_BYTES = 20;

  /** Its size as first estimated. */
  final long bytes;

  /** The same, until spilling it has shown that it is far larger. Its owner sets this. */
  volatile long knownBytes;

  final ValueKind kind;

  /** Its parts that others of its kind hold too. */
  final List<Object> sharedParts;

  // Its owner keeps these: its place in a list, and its row in the report if it has one.
  final ValueList.Link link = new ValueList.Link(this);
  int row = -1;

  /** Whether its owner has placed it by its next use, and so must hear when it has been used. */
  volatile boolean sorted;

  final ResidentValues owner;
  private final @Nullable Lease files;
  private final Lease lease;
  private final long sampledBytes;
  private final AtomicInteger pins = new AtomicInteger();

  private volatile @Nullable Object value;
  private volatile @Nullable Origin origin;
  private volatile boolean claimed;

  /** Whether anything else may hold some of its objects. */
  private volatile boolean shared;

  /** How many times it has been read. Threads that race only misjudge its next use. */
  private int reads;

  // Guarded by this.
  private @Nullable Backing backing;
  private Identities.@Nullable Links links;
  private @Nullable Object summary;
  private boolean dead;

  /** While it is resident and backed by a file, its objects by their numbers there. */
  private @Nullable List<Object> objects;

  /** Its checksum when it was first watched, or when a change was last found. */
  private @Nullable String watchedChecksum;

  /** What to set if it is found to have changed while it is watched. */
  private @Nullable AtomicBoolean changed;

  HeapValue(
      ResidentValues owner,
      Object value,
      Footprint footprint,
      ValueKind kind,
      @Nullable Lease files,
      @Nullable Origin origin,
      boolean shared) {
    this.owner = owner;
    this.value = value;
    this.kind = kind;
    this.files = files;
    this.origin = origin;
    this.shared = shared;
    bytes = Math.max(1, footprint.bytes);
    knownBytes = bytes;
    sampledBytes = footprint.sampledBytes;
    sharedParts = List.copyOf(footprint.shared);
    lease =
        new Lease(files == null ? List.of() : List.of(files)) {
          @Override
          protected void free() {
            owner.free(HeapValue.this);
          }
        };
    if (files != null) {
      files.release();
    }
  }

  /** Returns how else the value can be had, if there is a way. */
  public @Nullable Origin origin() {
    return origin;
  }

  /** Returns what its kind's summariser says of it, without loading it if it has been spilled. */
  public synchronized @Nullable Object summary() {
    Object resident = value;
    if (summary == null && resident != null && kind.summariser != null) {
      summary = kind.summariser.summarise(resident, origin);
    }
    return summary;
  }

  @Override
  protected Object value() {
    shared = true;
    return load();
  }

  @Override
  protected Lease lease() {
    return lease;
  }

  @Override
  protected double bytes() {
    return (double) knownBytes;
  }

  @Override
  @Nullable Lease files() {
    return files;
  }

  @Override
  boolean isManaged() {
    return true;
  }

  @Override
  long bytesToPin() {
    return pins.get() == 0 ? bytes : 0;
  }

  @Override
  void pin() {
    if (pins.getAndIncrement() == 0) {
      Heap.JVM.addPinned(bytes);
    }
    if (claimed) {
      claimed = false;
    }
  }

  @Override
  void unpin(boolean read, boolean nowShared) {
    if (nowShared && !shared) {
      shared = true;
    }
    if (read && reads < Byte.MAX_VALUE) {
      reads++;
    }
    if (pins.decrementAndGet() == 0) {
      Heap.JVM.addPinned(-bytes);
      if (sorted) {
        owner.used(this);
      }
    }
  }

  /** Returns the value, reading it back if need be. */
  @Override
  Object load() {
    Object resident = value;
    return resident == null ? Heap.JVM.allocate(knownBytes, this::readBack) : resident;
  }

  /**
   * Returns a pinned value to code that may still have it once it is unpinned.
   *
   * @param changed set if the code is found to have changed it
   */
  Object readAndWatch(AtomicBoolean changed) {
    Object resident = value();
    synchronized (this) {
      this.changed = changed;
      origin = null;
      if (watchedChecksum == null && !Immutables.includes(resident)) {
        watchedChecksum = checksumOf(resident);
      }
    }
    return resident;
  }

  /** Looks for a change since it was first watched, after which it must be written again. */
  synchronized void checkUnchanged() {
    Object resident = value;
    if (resident != null && watchedChecksum != null && changed != null) {
      String now = checksumOf(resident);
      if (!now.equals(watchedChecksum)) {
        watchedChecksum = now;
        forgetBacking();
        changed.set(true);
      }
    }
  }

  long nextUse() {
    return kind.nextUse(reads);
  }

  /** Returns whether anything else may hold some of its objects. */
  public boolean isShared() {
    return shared;
  }

  /** Starts a spill, and returns the value; or null if it is in use or has gone. */
  synchronized @Nullable Object claim() {
    claimed = true;
    Object resident = pins.get() == 0 && !dead ? value : null;
    if (resident != null) {
      checkUnchanged();
    }
    return resident;
  }

  /** Encodes the value that was claimed, or returns null if a reader has disturbed that. */
  @Nullable Snapshot snapshot(Object resident) {
    try {
      return Snapshot.of(resident, sharedParts);
    } catch (CodecException e) {
      if (claimed) {
        throw e;
      }
      return null;
    }
  }

  synchronized boolean isBacked() {
    return backing != null;
  }

  /**
   * Ends a spill, which takes the value off the heap unless a reader has come.
   *
   * @param fresh where it has just been put, or null if it was backed already
   * @param numbered its objects, by the numbers that they have there
   */
  synchronized void drop(@Nullable Backing fresh, @Nullable List<Object> numbered) {
    Object resident = value;
    if (fresh != null && (!claimed || dead || backing != null)) {
      fresh.release(); // A reader came while it was being written, and may have changed it.
      return;
    } else if (fresh != null) {
      backing = fresh;
      objects = numbered;
    }
    if (resident == null || backing == null || dead || !claimed) {
      return;
    }
    var unused = summary();
    // A reader pins and then reads the value, so one of the two threads sees the other.
    value = null;
    if (pins.get() > 0 || !claimed || !linkObjects(resident, backing)) {
      value = resident;
      return;
    }
    long measured = knownBytes;
    if (fresh instanceof Backing.InFile file && numbered != null) {
      long seen = file.length() + (long) OBJECT_BYTES * numbered.size();
      kind.noteSize(sampledBytes, seen);
      measured = seen > 2 * knownBytes ? seen : knownBytes;
    }
    objects = null;
    owner.onSpilled(this, fresh, measured);
  }

  /** Frees all but the value itself, which a gathered map may still show. */
  synchronized void markFreed() {
    // A map that was delivered never unpins it. This pin never ends, so no other counts from now.
    if (!dead && pins.getAndIncrement() > 0) {
      Heap.JVM.addPinned(-bytes);
    }
    dead = true;
    forgetBacking();
  }

  /** Returns false if the value has come to be shared, and needs another kind of backing. */
  private boolean linkObjects(Object resident, Backing way) {
    if (!shared || (links != null && objects == null)) {
      return true;
    } else if (way instanceof Backing.AtOrigin atOrigin && !atOrigin.shared()) {
      forgetBacking();
      return false;
    }
    links = owner.identities.link(objects == null ? List.of(resident) : objects, way.referred());
    return true;
  }

  private synchronized Object readBack() {
    Object resident = value;
    if (resident != null) {
      return resident;
    } else if (backing == null) {
      throw new SpillException(
          "A value of '%s' was too large to keep on the heap, and has been freed. Return a gathered map from its task, rather than keep it elsewhere."
              .formatted(kind.name));
    }
    try {
      List<Object> read =
          links == null
              ? backing.read((number, copy) -> copy)
              : owner.identities.restore(links, backing::read);
      resident = read.get(0);
      // If the value itself had not been collected, no new objects need links.
      objects = links != null && owner.identities.isWhole(links, resident) ? null : read;
    } catch (IOException | CodecException e) {
      throw new SpillException(
          "Could not read back a value of '%s': %s".formatted(kind.name, e), e);
    }
    value = resident;
    owner.onLoaded(this);
    return resident;
  }

  private void forgetBacking() {
    if (backing != null) {
      backing.release();
    }
    backing = null;
    links = null;
    objects = null;
  }

  private static String checksumOf(Object value) {
    return new ValueDigest(Hasher.checksum()) {
      @Override
      protected boolean addSpecial(Object part) {
        return part instanceof Deferred
            || part instanceof DataFile
            || part instanceof LoadedOnDemand;
      }
    }.of(value);
  }
}
