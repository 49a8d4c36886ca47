package dev.goose.internal.store;

import dev.goose.internal.codec.Payload;
import dev.goose.internal.codec.Snapshot;
import dev.goose.internal.storage.ScratchFile;
import dev.goose.internal.storage.ScratchSpace;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The files that one store's values are spilled to. Small values share a file, which is deleted
 * when all of them are dead. A few files are kept open, since opening one takes as long as reading
 * a small value does. Thread-safe.
 */
final class SpillFiles implements AutoCloseable {
  private static final long FULL_BYTES = 8 << 20;
  private static final int MOST_OPEN = 32;

  private static final ThreadLocal<ByteBuffer> BUFFERS =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(1 << 18));

  private final ScratchSpace scratch;

  /** Those that have room, and that no thread is writing to. */
  private final Deque<SpillFile> unfilled = new ArrayDeque<>();

  private final Set<SpillFile> open = new LinkedHashSet<>();

  SpillFiles(ScratchSpace scratch) {
    this.scratch = scratch;
  }

  /** Writes a value, whose file is named after a task if it is new. */
  Backing.InFile write(Snapshot value, String task) throws IOException {
    long length = value.bytes().length();
    SpillFile file = length < FULL_BYTES / 2 ? takeUnfilled() : null;
    try {
      file = file == null ? new SpillFile(scratch.createSpillFile(task)) : file;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    long offset = file.length;
    try {
      file.append(value.bytes());
    } catch (IOException | RuntimeException | Error e) {
      file.release();
      throw e;
    }
    synchronized (this) {
      if (file.length < FULL_BYTES) {
        unfilled.push(file);
      }
    }
    return new Backing.InFile(file, offset, length, value.referred());
  }

  @Override
  public synchronized void close() {
    List.copyOf(open).forEach(SpillFile::closeChannel);
  }

  /** Returns a file with room, and a hold on it for the value to come. */
  private synchronized @Nullable SpillFile takeUnfilled() {
    SpillFile file = unfilled.poll();
    if (file != null) {
      file.holders++;
    }
    return file;
  }

  /** One file. Each value in it has a hold on it. */
  final class SpillFile {
    private final ScratchFile file;

    /** Only the thread that has taken it to write to uses this. */
    private long length;

    // Guarded by the files.
    private int holders = 1;
    private @Nullable FileChannel channel;

    private SpillFile(ScratchFile file) {
      this.file = file;
    }

    /** Reads some bytes, which may be none. */
    void read(long position, ByteBuffer into) throws IOException {
      if (withChannel(opened -> opened.read(into, position)) < 0) {
        throw new EOFException(file + " ends too soon");
      }
    }

    void release() {
      synchronized (SpillFiles.this) {
        if (--holders > 0) {
          return;
        }
        unfilled.remove(this);
        closeChannel();
      }
      file.release();
    }

    private void append(Payload bytes) throws IOException {
      file.grow(bytes.length());
      ByteBuffer buffer = BUFFERS.get();
      for (long offset = 0; offset < bytes.length(); offset += buffer.limit()) {
        bytes.read(offset, buffer.clear());
        long start = length + offset;
        for (buffer.flip(); buffer.hasRemaining(); ) {
          withChannel(opened -> opened.write(buffer, start + buffer.position()));
        }
      }
      length += bytes.length();
    }

    /** Moves some bytes, or none if another thread closes the channel meanwhile. */
    private int withChannel(Transfer transfer) throws IOException {
      try {
        return transfer.on(channel());
      } catch (ClosedChannelException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        return 0;
      }
    }

    private FileChannel channel() throws IOException {
      synchronized (SpillFiles.this) {
        if (channel == null || !channel.isOpen()) {
          if (open.size() == MOST_OPEN) {
            open.iterator().next().closeChannel();
          }
          channel =
              FileChannel.open(file.path(), StandardOpenOption.READ, StandardOpenOption.WRITE);
          open.add(this);
        }
        return channel;
      }
    }

    private void closeChannel() {
      open.remove(this);
      try {
        if (channel != null) {
          channel.close();
        }
      } catch (IOException e) {
        // Whatever was lost is found missing when it is read.
      }
      channel = null;
    }
  }

  private interface Transfer {
    int on(FileChannel channel) throws IOException;
  }
}
