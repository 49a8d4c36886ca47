package dev.goose.internal.storage;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SizesTest {
  private record Series(String name, Object values) {}

  @Test
  void seesThroughRecordsAndCollections() {
    Series series = new Series("x", new double[1000]);

    assertThat(Sizes.of(new int[1000])).isEqualTo(4000);
    assertThat(Sizes.of(Map.of("k", Collections.nCopies(1_000_000, series)))).isWithin(8e7).of(8e9);
  }

  @Test
  void aViewThatThrowsHasNoSize() {
    List<Integer> list = new ArrayList<>(List.of(1, 2));
    List<Integer> stale = list.subList(0, 1);
    list.clear();

    assertThat(Sizes.of(stale)).isNaN();
  }

  @Test
  void aPathCountsAsItsFile(@TempDir Path folder) throws IOException {
    assertThat(Sizes.of(Files.write(folder.resolve("f"), new byte[1234]))).isEqualTo(1234);
  }

  @Test
  void aValueThatHoldsItselfHasAFiniteSize() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(List.of(cycle, cycle));

    assertThat(Sizes.of(cycle)).isLessThan(1e6);
  }
}
