package dev.goose.internal.codec;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodecTest {
  private record Holder(String name, Object value, Path path) {}

  private record Plain(Path path) implements DataFile {}

  private final Codec writer = new Codec(getClass().getClassLoader());
  private final Codec reader = new Codec(getClass().getClassLoader());

  @Test
  void recordsAndOrdinaryTypesComeBackEqual() {
    List<Object> values =
        Arrays.asList(
            null,
            new Holder("é\uD83E\uDEBF", Optional.of(List.of(1, 2L, 3.0)), Path.of("a", "b")),
            Map.of(LocalDate.EPOCH, Set.of(Duration.ofDays(1))),
            new TreeMap<>(Map.of("k", new BigDecimal("1.50"))),
            Collections.unmodifiableMap(
                new EnumMap<>(Map.of(DayOfWeek.MONDAY, EnumSet.of(DayOfWeek.FRIDAY)))),
            ZonedDateTime.parse("2027-01-02T03:04:05+01:00[Europe/Paris]"),
            Stream.of("a", null).toList(),
            Collections.nCopies(2, List.of(1, 2, 3)),
            List.of(List.of(), List.of()),
            new ArrayList<>(List.of(1, 2, 3)).subList(1, 2),
            Collections.nCopies(100_000, null),
            new Outcome.Success<>(OptionalLong.of(1)),
            List.of(new UUID(1, 2), URI.create("urn:x"), BitSet.valueOf(new long[] {5})));

    for (Object value : values) {
      assertThat(reader.decode(writer.encode(value))).isEqualTo(value);
    }
    assertThat((double[]) reader.decode(writer.encode(new double[] {1, Double.NaN})))
        .isEqualTo(new double[] {1, Double.NaN});
  }

  @Test
  void anExceptionKeepsItsCauseAndStackTrace() {
    IOException thrown = new IOException("outer", new IllegalStateException("inner"));

    Throwable copy = (Throwable) reader.decode(writer.encode(thrown));

    assertThat(copy.toString()).isEqualTo(thrown.toString());
    assertThat(copy).hasCauseThat().hasMessageThat().isEqualTo("inner");
    assertThat(copy.getStackTrace()[0].getMethodName())
        .isEqualTo(thrown.getStackTrace()[0].getMethodName());
  }

  @Test
  void filesGoBesideTheBytesAndEachOnlyOnce() {
    DataFile sent = new Plain(Path.of("here"));
    DataFile received = new Plain(Path.of("there"));

    Encoded encoded =
        writer.encode(List.of(sent, new Holder("x", sent, null), "end"), name -> null);

    assertThat(encoded.files()).containsExactly(sent);
    assertThat(reader.decode(new Encoded(encoded.bytes(), List.of(received))))
        .isEqualTo(List.of(received, new Holder("x", received, null), "end"));
  }

  @Test
  void whatIsTiedToThisJvmIsRefusedByType() {
    for (Object tied :
        List.of(
            Thread.currentThread(),
            new ByteArrayInputStream(new byte[1]),
            Stream.of(1),
            ForkJoinPool.commonPool())) {
      assertThat(
              assertThrows(
                  CodecException.class, () -> writer.encode(new Holder("x", List.of(tied), null))))
          .hasMessageThat()
          .contains(tied.getClass().getName());
    }
    assertThat(reader.decode(writer.encode("still works"))).isEqualTo("still works");
  }

  @Test
  void anOutlineListsFilesApartFromBytesThatDoNotDependOnTheirPlace(@TempDir Path folder) {
    DataFile one = new Plain(folder.resolve("1"));
    DataFile two = new Plain(folder.resolve("2"));

    assertThat(writer.outline(List.of(one)).bytes().toArray())
        .isEqualTo(reader.outline(List.of(two)).bytes().toArray());
    assertThat(writer.outline(List.of(one)).files()).containsExactly(one);
  }
}
