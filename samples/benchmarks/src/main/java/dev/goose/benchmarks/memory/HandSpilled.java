package dev.goose.benchmarks.memory;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spilling as one would write it: blocks stay until 60% of the heap is full, and then go raw to
 * disk.
 */
final class HandSpilled implements AutoCloseable {
  private static final int BUFFER_DOUBLES = 1 << 15;
  private static final ThreadLocal<ByteBuffer> BUFFERS =
      ThreadLocal.withInitial(
          () ->
              ByteBuffer.allocateDirect(Double.BYTES * BUFFER_DOUBLES)
                  .order(ByteOrder.nativeOrder()));

  private final int length;
  private final double[] @Nullable [] kept;
  private final Path[] paths = new Path[2];
  private final FileChannel[] files = new FileChannel[2];

  HandSpilled(int length) throws IOException {
    this.length = length;
    kept = new double[(int) (0.6 * Runtime.getRuntime().maxMemory() / Double.BYTES / length)][];
    for (int i = 0; i < files.length; i++) {
      paths[i] = Path.of("by-hand-" + i);
      files[i] = FileChannel.open(paths[i], CREATE_NEW, READ, WRITE);
    }
  }

  /**
   * Does something for each key on two threads, each of which has a file, and adds the results up.
   */
  static double sumOver(int keys, IntToDoubleFunction work) {
    return IntStream.range(0, 2)
        .parallel()
        .mapToDouble(
            first ->
                IntStream.iterate(first, key -> key < keys, key -> key + 2).mapToDouble(work).sum())
        .sum();
  }

  double[] put(int key, double[] block) {
    if (key < kept.length) {
      kept[key] = block;
      return block;
    }
    transfer(
        key,
        (buffer, from, count, position) -> {
          buffer.asDoubleBuffer().put(block, from, count);
          while (buffer.hasRemaining()) {
            files[key % 2].write(buffer, position + buffer.position());
          }
        });
    return block;
  }

  double[] take(int key) {
    if (key < kept.length) {
      double[] block = Objects.requireNonNull(kept[key]);
      kept[key] = null;
      return block;
    }
    double[] block = new double[length];
    transfer(
        key,
        (buffer, from, count, position) -> {
          while (buffer.hasRemaining()) {
            files[key % 2].read(buffer, position + buffer.position());
          }
          buffer.flip().asDoubleBuffer().get(block, from, count);
        });
    return block;
  }

  @Override
  public void close() throws IOException {
    for (int i = 0; i < files.length; i++) {
      files[i].close();
      Files.delete(paths[i]);
    }
  }

  private interface Transfer {
    void move(ByteBuffer buffer, int from, int count, long position) throws IOException;
  }

  private void transfer(int key, Transfer transfer) {
    long start = (long) (key - kept.length) / 2 * length;
    try {
      for (int from = 0; from < length; from += BUFFER_DOUBLES) {
        int count = Math.min(BUFFER_DOUBLES, length - from);
        ByteBuffer buffer = BUFFERS.get().clear().limit(count * Double.BYTES);
        transfer.move(buffer, from, count, (start + from) * Double.BYTES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
