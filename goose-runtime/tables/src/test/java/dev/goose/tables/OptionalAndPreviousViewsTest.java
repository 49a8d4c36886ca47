package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import java.util.List;
import org.junit.jupiter.api.Test;

class OptionalAndPreviousViewsTest {
  @Test
  void eachSeesItsOwnColumns() {
    var flow = StockGraph.of(new Stock.Inputs(List.of(1, 2)));
    try (Goose goose = Goose.builder().withoutHistory().build()) {
      assertThat(goose.run(flow, StockGraph.KEPT_DAYS))
          .containsExactly(1, List.of(new Stock.Day(1)), 2, List.of());
      assertThat(goose.run(flow, StockGraph.CHANGE))
          .containsExactly(1, "1 after 0.5", 2, "2 after 10.0");
    }
  }
}
