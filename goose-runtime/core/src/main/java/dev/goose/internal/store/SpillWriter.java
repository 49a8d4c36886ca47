package dev.goose.internal.store;

import java.util.function.LongPredicate;

import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import dev.goose.internal.memory.Heap;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import dev.goose.internal.codec.Payload;
import dev.goose.internal.graph.format.Quantities;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import dev.goose.internal.codec.Snapshot;
import java.nio.file.StandardOpenOption;
import java.io.UncheckedIOException;

/** Gives values the cheapest way back: their origin, or else a place in a file. Thread-safe. */
final class SpillWriter {
  /** Small values share a file up to this size. It is deleted when all of them are dead. */
  private static final long FILE_BYTES = 8 << 20;

  private static final int BUFFER_BYTES = 1 << 18;
  private static final ThreadLocal<ByteBuffer> BUFFERS =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BUFFER_BYTES));

  private final ScratchSpace scratch;

  /** What it takes to write a byte and read it again, as a guess and then as measured. */
  private volatile double secondsPerByte = 2e-9;

  private volatile boolean diskIsFull;

  /** Tries to free some bytes of a disk that is full, and returns whether it has. */
  volatile LongPredicate makeDiskRoom = bytes -> false;

  SpillWriter(ScratchSpace scratch) {
    this.scratch = scratch;
  }

  /** Returns whether it is worth writing before the heap is about to run out. */
  boolean hasRoom() {
    return !diskIsFull && scratch.bytes() < scratch.options().budget();
  }

  /** Starts to spill some values. If that is critical, it passes a budget and minds a full disk. */
  Batch newBatch(boolean critical) {
    return new Batch(critical);
  }

  /** Values that one thread spills together. */
  final class Batch implements AutoCloseable {
    private final boolean critical;
    private @Nullable SpillFile current;

    private Batch(boolean critical) {
      this.critical = critical;
    }

    /**
     * Spills a value, and returns whether it left the heap.
     *
     * @throws CodecException if it cannot be encoded
     */
    boolean spill(HeapValue value) {
      Object resident = value.claim();
      if (resident == null || value.isBacked()) {
        return resident != null && value.drop(null, null);
      }
      boolean shared = value.isShared();
      Snapshot snapshot = shared ? value.snapshot(resident) : null;
      Origin origin = value.origin();
      boolean mayWrite = critical || fits(value.bytes);
      Origin.Reload reload =
          origin == null || !value.sharedParts.isEmpty() || (snapshot != null && snapshot.hasHashTables())
              ? null
              : prepare(origin, value, mayWrite);
      if (reload != null) {
        return value.drop(
            new Backing.AtOrigin(reload, shared), snapshot == null ? null : snapshot.objects());
      } else if (!mayWrite) {
        return false;
      }
      snapshot = snapshot == null ? value.snapshot(resident) : snapshot;
      Backing place = snapshot == null ? null : write(value, snapshot);
      return place != null && value.drop(place, Objects.requireNonNull(snapshot).objects());
    }

    @Override
    public void close() {
      if (current != null) {
        current.close();
        current = null;
      }
    }

    private Origin.@Nullable Reload prepare(Origin origin, HeapValue value, boolean mayWrite) {
      try {
        return origin.prepare(
            mayWrite ? value.bytes * secondsPerByte : Double.POSITIVE_INFINITY,
            () -> scratch.createSpillFile(value.kind.name));
      } catch (UncheckedIOException e) {
        return null; // Writing the value will meet the same fault.
      }
    }

    private boolean fits(long bytes) {
      return !diskIsFull && scratch.bytes() + bytes <= scratch.options().budget();
    }

    private @Nullable Backing write(HeapValue value, Snapshot snapshot) {
      for (boolean first = true; ; first = false) {
        try {
          return append(value, snapshot);
        } catch (IOException e) {
          close();
          if (e instanceof ClosedByInterruptException) {
            return null;
          } else if (!first || !makeDiskRoom.test(2 * value.bytes)) {
            diskIsFull = true;
            if (critical) {
              throw cannotWrite(value, e);
            }
            return null;
          }
        }
      }
    }

    private Backing append(HeapValue value, Snapshot snapshot) throws IOException {
      Payload bytes = snapshot.bytes();
      if (current != null && current.length + bytes.length() > FILE_BYTES) {
        close();
      }
      try {
        current = current == null ? new SpillFile(scratch.createSpillFile(value.kind.name)) : current;
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
      long start = System.nanoTime();
      long offset = current.append(bytes);
      if (bytes.length() > BUFFER_BYTES) {
        // Reading takes about half as long again.
        double latest = 1.5e-9 * (System.nanoTime() - start) / bytes.length();
        secondsPerByte = (secondsPerByte + latest) / 2;
      }
      diskIsFull = false;
      current.file.retain();
      return new Backing.InFile(current.file, offset, bytes.length(), snapshot.referred());
    }
  }

  private SpillException cannotWrite(HeapValue value, IOException cause) {
    return new SpillException(
        "The heap of %s is full, and a value of '%s' could not be spilled to %s, where %s is in use: %s. Free some disk, give scratch() a larger one, or give Java more heap with -Xmx."
            .formatted(
                Quantities.formatBytes((double) Heap.SIZE),
                value.kind.name,
                scratch.options().scratch(),
                Quantities.formatBytes((double) scratch.bytes()),
                cause.getMessage()),
        cause);
  }

  /** A file that values are being added to. It has a hold on the file until it is closed. */
  private static final class SpillFile {
    final ScratchFile file;
    long length;
    private @Nullable FileChannel channel;

    SpillFile(ScratchFile file) {
      this.file = file;
    }

    /** Returns where the bytes start. */
    long append(Payload bytes) throws IOException {
      if (channel == null) {
        channel = FileChannel.open(file.path(), StandardOpenOption.WRITE);
      }
      long start = length;
      file.grow(bytes.length());
      ByteBuffer buffer = BUFFERS.get();
      for (long offset = 0; offset < bytes.length(); offset += buffer.limit()) {
        bytes.read(offset, buffer.clear());
        for (buffer.flip(); buffer.hasRemaining(); ) {
          length += channel.write(buffer);
        }
      }
      return start;
    }

    void close() {
      try {
        if (channel != null) {
          channel.close();
        }
      } catch (IOException e) {
        // Whatever was lost is found missing when it is read.
      } finally {
        file.release();
      }
    }
  }
}
