package dev.goose.internal.store;

import dev.goose.internal.codec.CodecException;
import dev.goose.internal.codec.Snapshot;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.storage.ScratchSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Gives values the cheapest way back: their origin, or else a place in a file. Thread-safe. */
final class SpillWriter implements AutoCloseable {
  /** A shorter write says more about the cost of a call than about the disk. */
  private static final long TIMED_BYTES = 1 << 18;

  /** Tries to free some bytes of a disk that is full, and returns whether it has. */
  volatile LongPredicate freeDisk = bytes -> false;

  private final ScratchSpace scratch;
  private final SpillFiles files;

  /** What it takes to write a byte and read it again, as a guess and then as measured. */
  private volatile double secondsPerByte = 2e-9;

  private volatile boolean diskIsFull;

  SpillWriter(ScratchSpace scratch) {
    this.scratch = scratch;
    files = new SpillFiles(scratch);
  }

  /** Returns whether so much more fits on the disk and within the storage budget. */
  boolean hasRoom(long bytes) {
    return !diskIsFull && scratch.bytes() + bytes <= scratch.options().budget();
  }

  /**
   * Spills a value unless a reader comes, and returns false if there is no room on disk for it.
   *
   * @param critical whether to pass the storage budget, and to throw if the disk is full
   * @throws CodecException if it cannot be encoded
   */
  boolean spill(HeapValue value, boolean critical) {
    Object resident = value.claim();
    if (resident == null || value.isBacked()) {
      value.drop(null, null);
      return true;
    }
    boolean hasRoom = hasRoom(value.bytes);
    boolean shared = value.isShared();
    Snapshot snapshot = shared && value.origin() != null ? value.snapshot(resident) : null;
    Origin.Reload reload =
        shared && (snapshot == null || snapshot.hasHashTables()) ? null : prepare(value, hasRoom);
    if (reload != null) {
      value.drop(
          new Backing.AtOrigin(reload, shared), snapshot == null ? null : snapshot.objects());
      return true;
    } else if (!hasRoom && !critical) {
      return false;
    }
    snapshot = snapshot == null ? value.snapshot(resident) : snapshot;
    try {
      if (snapshot != null) {
        value.drop(write(value, snapshot), snapshot.objects());
      }
      return true;
    } catch (ClosedChannelException e) {
      return true;
    } catch (IOException e) {
      diskIsFull = true;
      if (critical) {
        throw cannotWrite(value, e);
      }
      return false;
    }
  }

  @Override
  public void close() {
    files.close();
  }

  /** Without room for a file, any origin is the better way back, however slow it is. */
  private Origin.@Nullable Reload prepare(HeapValue value, boolean hasRoom) {
    Origin origin = value.origin();
    try {
      return origin == null || !value.sharedParts.isEmpty()
          ? null
          : origin.prepare(
              hasRoom ? value.bytes * secondsPerByte : Double.POSITIVE_INFINITY,
              () -> scratch.createSpillFile(value.kind.name));
    } catch (UncheckedIOException e) {
      return null; // Writing the value will meet the same fault.
    }
  }

  private Backing write(HeapValue value, Snapshot snapshot) throws IOException {
    long start = System.nanoTime();
    Backing.InFile place;
    try {
      place = files.write(snapshot, value.kind.name);
    } catch (IOException e) {
      if (e instanceof ClosedChannelException || !freeDisk.test(2 * value.bytes)) {
        throw e;
      }
      place = files.write(snapshot, value.kind.name);
    }
    if (place.length() >= TIMED_BYTES) {
      // Reading takes about half as long again.
      secondsPerByte = (secondsPerByte + 1.5e-9 * (System.nanoTime() - start) / place.length()) / 2;
    }
    diskIsFull = false;
    return place;
  }

  private SpillException cannotWrite(HeapValue value, IOException cause) {
    return new SpillException(
        "The heap of %s is full, and a value of '%s' could not be spilled to %s, which holds %s of this run's files: %s. Free some disk, give scratch() a larger one, or give Java more heap with -Xmx."
            .formatted(
                Quantities.formatBytes((double) Heap.SIZE),
                value.kind.name,
                scratch.options().scratch(),
                Quantities.formatBytes((double) scratch.bytes()),
                cause),
        cause);
  }
}
