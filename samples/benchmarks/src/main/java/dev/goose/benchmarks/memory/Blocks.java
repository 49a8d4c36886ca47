package dev.goose.benchmarks.memory;

import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The arithmetic that the pipelines and their hand-written peers share. */
final class Blocks {
  /** The doubles in a block of 20 MB. */
  static final int LARGE = 20 << 17;

  /** Stands for a file or a service, which GOOSE cannot prove will give the same again. */
  private static final AtomicLong READS = new AtomicLong();

  private Blocks() {}

  static double[] generate(int key, int length) {
    return new SplittableRandom(key).doubles(length).toArray();
  }

  static double[] read(int key, int length) {
    READS.incrementAndGet();
    return generate(key, length);
  }

  static double sum(double[] block) {
    double sum = 0;
    for (double x : block) {
      sum += x;
    }
    return sum;
  }

  static double squaresAbout(double[] block, double centre) {
    double sum = 0;
    for (double x : block) {
      sum += (x - centre) * (x - centre);
    }
    return sum;
  }

  static double sum(Collection<Double> numbers) {
    return numbers.stream().mapToDouble(x -> x).sum();
  }

  static List<Integer> keys(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
