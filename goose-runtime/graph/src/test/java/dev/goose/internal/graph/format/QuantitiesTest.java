package dev.goose.internal.graph.format;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @Test
  void readsDurationsAndSizes() {
    assertThat(Quantities.parseDuration("1.5S")).isEqualTo(Duration.ofMillis(1500));
    assertThat(Quantities.parseDuration(" 1h 30m ")).isEqualTo(Duration.ofMinutes(90));
    assertThat(Quantities.parseBytes("512 MB")).isEqualTo(512_000_000L);
    assertThat(Quantities.parseBytes("2GiB")).isEqualTo(2L << 30);
    assertThat(Quantities.parseBytes("100")).isEqualTo(100L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1s", "soon", "1,5s", "1 000", "999999999999d", "99999999999TB"})
  void quotesWhatItRefuses(String text) {
    assertThat(assertThrows(IllegalArgumentException.class, () -> Quantities.parseDuration(text)))
        .hasMessageThat()
        .contains("'" + text + "'");
    assertThrows(IllegalArgumentException.class, () -> Quantities.parseBytes(text));
  }

  @Test
  void printsThreeFiguresInTheUnitThatRoundingReaches() {
    assertThat(Quantities.formatSeconds(0.9996)).isEqualTo("1.00 s");
    assertThat(Quantities.formatSeconds(0.0000123)).isEqualTo("12.3 us");
    assertThat(Quantities.formatSeconds(9000)).isEqualTo("2.50 h");
    assertThat(Quantities.formatBytes(999)).isEqualTo("999 B");
    assertThat(Quantities.formatBytes(999_600)).isEqualTo("1.00 MB");
  }
}
