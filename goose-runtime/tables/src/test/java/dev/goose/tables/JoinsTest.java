package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.tables.Market.START;
import static dev.goose.tables.Market.tick;
import static dev.goose.tables.MarketColumns.Tick.DAY;
import static dev.goose.tables.MarketColumns.Tick.ID;
import static dev.goose.tables.MarketColumns.Tick.SYMBOL;

import dev.goose.tables.Market.Paired;
import dev.goose.tables.Market.Signal;
import dev.goose.tables.Market.Tick;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of join, on random rows, against nested loops. The order of the rows counts. */
class JoinsTest {
  private static final Match<Tick, Signal> SAME_SYMBOL =
      SYMBOL.matches(MarketColumns.Signal.SYMBOL);
  private static final Expression<Signal, LocalDate> GIVEN = MarketColumns.Signal.DAY;

  private List<Tick> ticks;
  private List<Signal> signals;

  @ParameterizedTest
  @EnumSource
  void joinsAgreeWithNestedLoops(Engine engine) {
    engine.run(this::checkSeeds);
  }

  private void checkSeeds() {
    for (int seed = 0; seed < Integer.getInteger("goose.seeds", 8); seed++) {
      Random random = new Random(seed);
      ticks = Market.ticks(random, seed == 0 ? 0 : random.nextInt(120));
      signals =
          Market.ticks(random, seed == 1 ? 0 : random.nextInt(25)).stream()
              .map(it -> new Signal(it.id(), it.symbol(), it.day(), it.price()))
              .toList();
      checkEquijoins();
      checkAsOf(DAY.atOrAfter(GIVEN), sign -> sign >= 0);
      checkAsOf(DAY.after(GIVEN), sign -> sign > 0);
      checkAsOf(DAY.atOrBefore(GIVEN), sign -> sign <= 0);
      checkAsOf(DAY.before(GIVEN), sign -> sign < 0);
    }
  }

  @Test
  void anAsOfJoinNeedsNoOtherKeyAndKeepsItsOwnTime() {
    Table<Signal> right = Table.of(Signal.class, List.of(new Signal(7, "z", START, 0.5)));
    record Dated(LocalDate day, Integer source) {}
    assertThat(
            Table.of(Tick.class, List.of(tick(0, "a", 2, 1.0), tick(1, "a", -1, 1.0)))
                .asOfJoin(right, Dated.class, DAY.atOrAfter(GIVEN))
                .rows())
        .containsExactly(new Dated(START.plusDays(2), 7), new Dated(START.minusDays(1), null))
        .inOrder();
  }

  private void checkEquijoins() {
    List<Paired> left = new ArrayList<>();
    for (Tick tick : ticks) {
      matches(tick).forEach(signal -> left.add(pair(tick, signal)));
      if (matches(tick).isEmpty()) {
        left.add(pair(tick, null));
      }
    }
    List<Paired> full = new ArrayList<>(left);
    signals.stream()
        .filter(signal -> ticks.stream().noneMatch(tick -> matches(tick).contains(signal)))
        .forEach(it -> full.add(new Paired(null, it.symbol(), it.source(), it.weight())));
    check(
        left().join(right(), Paired.class, SAME_SYMBOL),
        left.stream().filter(it -> it.source() != null).toList());
    check(left().leftJoin(right(), Paired.class, SAME_SYMBOL), left);
    check(left().fullJoin(right(), Paired.class, SAME_SYMBOL), full);
    assertThat(left().semiJoin(right(), SAME_SYMBOL).list(ID))
        .isEqualTo(ticks.stream().filter(it -> !matches(it).isEmpty()).map(Tick::id).toList());
    assertThat(left().antiJoin(right(), SAME_SYMBOL).list(ID))
        .isEqualTo(ticks.stream().filter(it -> matches(it).isEmpty()).map(Tick::id).toList());
  }

  private void checkAsOf(AsOf<Tick, Signal> nearest, IntPredicate allowed) {
    Comparator<Signal> order = Comparator.comparing(Signal::day).thenComparing(Signal::source);
    List<Paired> expected = new ArrayList<>();
    for (Tick tick : ticks) {
      Signal found =
          matches(tick).stream()
              .filter(it -> it.day() != null && tick.day() != null)
              .filter(it -> allowed.test(tick.day().compareTo(it.day())))
              .max(allowed.test(1) ? order : order.reversed())
              .orElse(null);
      expected.add(pair(tick, found));
    }
    check(left().asOfJoin(right(), Paired.class, nearest, SAME_SYMBOL), expected);
  }

  /** Also filters by each side's columns, which gives other rows if a filter is pushed too far. */
  private static void check(Table<Paired> joined, List<Paired> expected) {
    assertWithMessage(joined.explain()).that(joined.rows()).isEqualTo(expected);
    assertThat(joined.filter(MarketColumns.Paired.SOURCE.orElse(0).lt(9)).rows())
        .isEqualTo(expected.stream().filter(it -> it.source() == null || it.source() < 9).toList());
    assertThat(joined.filter(MarketColumns.Paired.ID.orElse(0).lt(5)).count())
        .isEqualTo(expected.stream().filter(it -> it.id() == null || it.id() < 5).count());
  }

  private List<Signal> matches(Tick tick) {
    return signals.stream()
        .filter(signal -> signal.symbol() != null && signal.symbol().equals(tick.symbol()))
        .toList();
  }

  private static Paired pair(Tick tick, Signal signal) {
    return signal == null
        ? new Paired(tick.id(), tick.symbol(), null, null)
        : new Paired(tick.id(), tick.symbol(), signal.source(), signal.weight());
  }

  private Table<Tick> left() {
    return Table.of(Tick.class, ticks);
  }

  private Table<Signal> right() {
    return Table.of(Signal.class, signals);
  }
}
