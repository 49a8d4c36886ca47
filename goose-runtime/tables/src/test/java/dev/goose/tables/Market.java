package dev.goose.tables;

import dev.goose.annotations.Columns;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of the tests of research operations. */
@Columns
interface Market {
  LocalDate START = LocalDate.of(2024, 1, 1);

  record Tick(int id, String symbol, LocalDate day, Double price, Integer units) {}

  record Signal(int source, String symbol, LocalDate day, Double weight) {}

  record Paired(Integer id, String symbol, Integer source, Double weight) {}

  record Marked(int id, String symbol, LocalDate day, Integer units, Double weight) {}

  record Lagged(String symbol, LocalDate day, Double previous) {}

  record Placed(String symbol, int place) {}

  record Wide(LocalDate day, Double ann, Double bob) {}

  record Cell(LocalDate day, String symbol, Double price) {}

  record Price(LocalDate day, String symbol, double price) {}

  static Tick tick(int id, @Nullable String symbol, int day, @Nullable Double price) {
    return new Tick(id, symbol, START.plusDays(day), price, id);
  }

  /** Returns rows in no order, with many ties, and some of every kind of missing value. */
  static List<Tick> ticks(Random random, int count) {
    Double[] odd = {null, null, Double.NaN, Double.POSITIVE_INFINITY, -0.0, 0.0};
    int symbols = 1 + random.nextInt(4);
    int days = 1 + random.nextInt(count + 1);
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                new Tick(
                    id,
                    random.nextInt(12) == 0 ? null : "s" + random.nextInt(symbols),
                    random.nextInt(15) == 0 ? null : START.plusDays(random.nextInt(days)),
                    random.nextInt(8) == 0
                        ? odd[random.nextInt(odd.length)]
                        : Double.valueOf((random.nextInt(40) - 10) / 4.0),
                    random.nextInt(9) == 0 ? null : random.nextInt(7) - 2))
        .toList();
  }
}
