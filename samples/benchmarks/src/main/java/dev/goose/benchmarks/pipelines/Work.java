package dev.goose.benchmarks.pipelines;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.LongStream;

/** What the tasks of every shape do. */
public final class Work {
  private static final int ROUNDS_IN_A_UNIT = 4_000;

  private Work() {}

  /** Does a few microseconds of arithmetic that the compiler cannot shorten. */
  public static long unit(long seed) {
    return units(seed, 1);
  }

  /** Does some number of those units. */
  public static long units(long seed, int units) {
    long state = seed | 1;
    for (int round = 0; round < units * ROUNDS_IN_A_UNIT; round++) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    return state;
  }

  public static List<Long> keys(long count) {
    return LongStream.range(0, count).boxed().toList();
  }

  public static long sum(Collection<Long> numbers) {
    return numbers.stream().mapToLong(Long::longValue).sum();
  }

  static Path write(Path file, long number) {
    try {
      return Files.writeString(file, Long.toString(number));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static long read(Path file) {
    try {
      return Long.parseLong(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
