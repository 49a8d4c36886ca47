package dev.goose.internal.storage;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.groupingByConcurrent;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A value that is made again has the same checksum, whatever order chance gave its hash tables. */
class ContentChecksumTest {
  /** Hashes by identity, so each new one stands for an enum's constant in another JVM. */
  private static final class Label {
    final int number;
    final Set<Label> neighbours = new HashSet<>();

    Label(int number) {
      this.number = number;
    }
  }

  private record Wide(List<Integer> padding, Label label) {}

  static Stream<Named<Function<List<Label>, Object>>> values() {
    List<Integer> padding = Collections.nCopies(1_000, 0);
    return Stream.of(
        value("groups", all -> all.stream().collect(groupingBy(label -> label))),
        value("concurrent groups", all -> all.stream().collect(groupingByConcurrent(l -> l))),
        value("Set.of", Set::copyOf),
        value("Map.of", all -> Map.copyOf(by(all, label -> label))),
        value("a view", all -> by(all, label -> label).values()),
        value("text that collides", all -> by(all, label -> colliding(label.number))),
        value("sets of sets", all -> setOf(all, label -> Set.of(label, "other"))),
        value("sets of maps", all -> setOf(all, label -> Map.of(1, Set.of(label, 2), 3, 4))),
        value("keys that start alike", all -> by(all, label -> new Wide(padding, label))),
        value("keys that are alike", all -> by(all, label -> new Label(0))),
        value(
            "a cycle",
            all -> {
              all.forEach(label -> label.neighbours.addAll(all));
              return new HashSet<>(all);
            }));
  }

  @ParameterizedTest
  @MethodSource("values")
  void onlyContentCounts(Function<List<Label>, Object> make) {
    long first = checksum(make.apply(labels(0, 11)));

    for (int seed = 1; seed <= 5; seed++) {
      assertThat(checksum(make.apply(labels(seed, 11)))).isEqualTo(first);
    }
    assertThat(checksum(make.apply(labels(0, 12)))).isNotEqualTo(first);
  }

  @Test
  void anOrderThatIsPromisedCounts() {
    assertThat(checksum(List.of(1, 2))).isNotEqualTo(checksum(List.of(2, 1)));
    assertThat(checksum(new LinkedHashSet<>(List.of(1, 2))))
        .isNotEqualTo(checksum(new LinkedHashSet<>(List.of(2, 1))));
    assertThat(checksum(Map.of("a", List.of(1, 2), "b", 0)))
        .isNotEqualTo(checksum(Map.of("a", List.of(2, 1), "b", 0)));
  }

  @Test
  void whichKeyHasWhichValueCounts() {
    assertThat(checksum(new HashMap<>(Map.of("Aa", 1, "BB", 2))))
        .isNotEqualTo(checksum(new HashMap<>(Map.of("Aa", 2, "BB", 1))));
    assertThat(checksum(Set.of(Set.of(1, 2), Set.of(3, 4))))
        .isNotEqualTo(checksum(Set.of(Set.of(1, 4), Set.of(3, 2))));
  }

  /** Returns the labels from 0 to 10 and one more, in some order. */
  private static List<Label> labels(int seed, int last) {
    List<Label> all = new ArrayList<>(IntStream.range(0, 11).mapToObj(Label::new).toList());
    all.add(new Label(last));
    Collections.shuffle(all, new Random(seed));
    return all;
  }

  /** Returns a different text for each number under 16, all with one hash code. */
  private static String colliding(int number) {
    return Integer.toBinaryString(16 + number).replace("0", "Aa").replace("1", "BB");
  }

  private static Map<Object, Integer> by(List<Label> all, Function<Label, Object> key) {
    Map<Object, Integer> map = new HashMap<>();
    all.forEach(label -> map.put(key.apply(label), label.number));
    return map;
  }

  private static Set<Object> setOf(List<Label> all, Function<Label, Object> element) {
    return all.stream().map(element).collect(toSet());
  }

  private static Named<Function<List<Label>, Object>> value(
      String name, Function<List<Label>, Object> make) {
    return Named.of(name, make);
  }

  private static long checksum(Object value) {
    return ContentChecksum.of(value, table -> 0);
  }
}
