package dev.goose.internal.tables.kernels;

import static com.google.common.truth.Truth.assertWithMessage;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SortedRowsTest {
  @Test
  void sortsAsAStableComparisonSortDoes() {
    SortedRows sorted = new SortedRows();
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<LongSupplier> kinds =
          List.of(
              random::nextLong,
              () -> random.nextInt(5) - 2,
              () -> random.nextLong() >> random.nextInt(64),
              () -> random.nextInt(9) == 0 ? Cells.NULL : Cells.of(random.nextGaussian()));
      int size = 1 + random.nextInt(seed % 10 == 0 ? 30_000 : 300);
      long[] first = LongStream.generate(kinds.get(random.nextInt(4))).limit(size).toArray();
      long[] second = LongStream.generate(kinds.get(random.nextInt(4))).limit(size).toArray();
      sorted.load(
          new Partitions(
              LongStream.generate(() -> 1).limit(size).toArray(),
              new ParallelLoop(Runnable::run, 3)),
          0,
          List.of(
              new OrderKey(first, false, false, false), new OrderKey(second, false, false, true)));

      Comparator<Integer> order =
          Comparator.<Integer>comparingLong(row -> first[row])
              .thenComparing(row -> second[row] == Cells.NULL)
              .thenComparing(row -> second[row], Comparator.reverseOrder());
      assertWithMessage("seed %s", seed)
          .that(Arrays.copyOf(sorted.rows, size))
          .isEqualTo(IntStream.range(0, size).boxed().sorted(order).mapToInt(row -> row).toArray());
    }
  }
}
