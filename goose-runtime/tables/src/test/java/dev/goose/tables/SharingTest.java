package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.DeskColumns.Trade.BOOK;
import static dev.goose.tables.DeskColumns.Trade.LOT_SIZE;
import static dev.goose.tables.DeskColumns.Trade.PRICE;

import dev.goose.Goose;
import dev.goose.Results;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.query.Query;
import dev.goose.internal.tables.query.SharedScan;
import dev.goose.internal.tables.query.SharedTable;
import dev.goose.internal.tables.query.StoredRows;
import dev.goose.report.Profile;
import dev.goose.tables.Desk.Trade;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is kept for a table's readers, what they share, and who is charged for it. */
class SharingTest {
  private static final long PATIENT = TimeUnit.MINUTES.toNanos(1);
  private static final Table<Trade> TRADES = trades(6);

  @TempDir Path folder;
  private final Goose goose = Goose.builder().withoutHistory().threads(2).build();
  private final List<StoredRows> stored = new ArrayList<>();
  private Path file;

  @BeforeEach
  void write() {
    file = folder.resolve("trades.parquet");
    TRADES.writeParquet(file);
  }

  @AfterEach
  void close() {
    goose.close();
    stored.forEach(StoredRows::close);
  }

  @Test
  void onlyTheColumnsThatTheReadersCodeNamesAreKept() {
    assertKept(DeskGraph.BY_BOOK, "[book, price]");
    assertKept(DeskGraph.TOTALS, "[book, fee]");
    assertKept(DeskGraph.LARGE_FEES, "[lotSize, fee]");
    assertKept(DeskGraph.IN_SQL, "[book, lotSize, price]");
    assertKept(DeskGraph.EVERYTHING, "[book, lotSize, price, fee, note]");
    assertKept(DeskGraph.LARGE, "[book, lotSize, price, fee, note]");
  }

  @Test
  void soAreThoseOfABuildersLambdas() {
    var builder = Blueprint.builder("Built");
    Output<Object, Table<Trade>> trades = builder.task("trades").returns(in -> TRADES);
    builder.task("sizes").returns(trades, table -> table.ints(LOT_SIZE));
    builder.task("books").reads("trades").returns(in -> in.<Table<Trade>>get(0).ints(BOOK));
    builder.task("count").returns(trades, Table::count);
    assertThat(goose.run(builder.build().bind()).explain()).contains("with [book, lotSize]");
  }

  @Test
  void aColumnThatWasNotForeseenIsReadAgainAndThenKept() {
    Results<Desk> results = run(DeskGraph.COUNT, DeskGraph.NOTES);
    assertThat(results.get(DeskGraph.NOTES)).isEqualTo(18);
    assertThat(results.explain()).contains("Table trades is read again, for [note]");
    assertThat(calls(results, "read trades.parquet [note]")).isEqualTo(1);
    assertThat(calls(results, "read kept trades [note]")).isEqualTo(2);
  }

  @Test
  void workIsChargedToTheTaskThatDefinedIt() {
    file = folder.resolve("trades.csv");
    trades(200_000).writeCsv(file);
    Results<Desk> results = run(DeskGraph.HIGHEST, DeskGraph.HIGHEST);
    Profile profile = results.report().profile();
    double waited =
        results.report().timeline().spans().stream()
            .mapToDouble(span -> span.end() - span.start())
            .sum();
    assertThat(profile.entries().stream().mapToDouble(Profile.Entry::seconds).sum())
        .isWithin(1e-4)
        .of(waited);
    double all = profile.operations().stream().mapToDouble(Profile.Entry::seconds).sum();
    Map.of("trades", "read trades.csv", "smoothed", "window")
        .forEach(
            (task, operation) -> {
              Profile.Entry entry = profile.entry(task).orElseThrow();
              double own =
                  profile.operations().stream()
                      .filter(it -> it.task().startsWith(operation))
                      .mapToDouble(Profile.Entry::seconds)
                      .sum();
              assertThat(entry.calls()).isEqualTo(1);
              assertThat(entry.share()).isGreaterThan(own / all / 4);
            });
  }

  @Test
  void readersThatRunTogetherShareOneScan() {
    file = folder.resolve("trades.csv");
    trades(400_000).writeCsv(file);
    assertThat(file.toFile().length()).isGreaterThan(SharedTable.LEAST_BYTES_TO_WAIT);
    // A reader waits only briefly, so on a busy machine they may miss each other.
    String explanation = "";
    for (int run = 0; run < 50 && !explanation.contains("is read once"); run++) {
      Results<Desk> results = run(DeskGraph.BY_BOOK, DeskGraph.COUNT);
      assertThat(results.get(DeskGraph.COUNT)).isEqualTo(400_000);
      assertThat(results.get(DeskGraph.BY_BOOK))
          .containsExactly(0, 39_999_800_000.0, 1, 40_000_000_000.0)
          .inOrder();
      explanation = results.explain();
    }
    assertThat(explanation).contains("Table trades is read once for the groups of all its readers");
    assertThat(explanation).doesNotContain("is kept");
  }

  @Test
  void aSharedScanGivesEachReaderItsOwnGroups() {
    var units = MarketColumns.Tick.UNITS;
    var symbol = MarketColumns.Tick.SYMBOL;
    var ticks = Table.of(Market.Tick.class, Market.ticks(new Random(1), 300));
    for (var table : List.of(ticks, ticks.limit(0))) {
      List<Plan.Group> groups =
          List.of(
              group(table, List.of(symbol, units), units.sum()),
              group(table, List.of(units, symbol), Aggregate.count()),
              group(table, List.of(units), symbol.max()),
              group(table, List.of(), units.sum()));
      SharedScan scan = scanOf(table, groups.size());
      List<CompletableFuture<Optional<Plan>>> plans =
          groups.stream().map(it -> join(scan, it)).toList();
      for (int i = 0; i < groups.size(); i++) {
        assertThat(rows(plans.get(i).join().orElseThrow())).isEqualTo(rows(groups.get(i)));
      }
    }
  }

  @Test
  void readersGoTheirOwnWaysIfOneIsLateOrFails() {
    Plan.Group sound = group(TRADES, List.of(BOOK), PRICE.sum());
    assertThat(scanOf(TRADES, 2).join(sound, 1000)).isEmpty();
    for (Aggregate<Trade, ?> other :
        List.of(LOT_SIZE.times(Integer.MAX_VALUE).sum(), PRICE.last())) {
      SharedScan scan = scanOf(TRADES, 2);
      CompletableFuture<Optional<Plan>> waiting = join(scan, sound);
      assertThat(scan.join(group(TRADES, List.of(), other), PATIENT)).isEmpty();
      assertThat(waiting.join()).isEmpty();
    }
  }

  private SharedScan scanOf(Table<?> table, int readers) {
    return new SharedScan(
        table.plan,
        readers,
        (plan, fields) -> {
          stored.add(new StoredRows(new Query(plan, fields), "groups"));
          return stored.get(stored.size() - 1);
        });
  }

  private static CompletableFuture<Optional<Plan>> join(SharedScan scan, Plan.Group group) {
    return CompletableFuture.supplyAsync(
        () -> scan.join(group, PATIENT), work -> new Thread(work).start());
  }

  private static Plan.Group group(
      Table<?> table, List<Expression<?, ?>> keys, Aggregate<?, ?> value) {
    return new Plan.Group(
        table.plan,
        keys.stream().map(key -> (Term.Field) key.term).toList(),
        Map.of("value", value.term));
  }

  private static List<List<Object>> rows(Plan plan) {
    Plan.Group group = (Plan.Group) plan;
    List<Term.Field> fields = new ArrayList<>(group.keys());
    fields.add(new Term.Field("value", group.aggregates().get("value").type(), true));
    List<List<Object>> rows = new ArrayList<>();
    new Query(plan, fields).fetch(row -> rows.add(Arrays.asList(row.clone())));
    return rows;
  }

  private void assertKept(Output<Desk, ?> reader, String columns) {
    String explanation = run(DeskGraph.COUNT, reader).explain();
    assertThat(explanation).contains("Table trades is kept for its readers, with " + columns);
    assertThat(explanation).doesNotContain("read again");
  }

  private Results<Desk> run(Output<Desk, ?> one, Output<Desk, ?> other) {
    return goose.run(DeskGraph.of(new Desk.Inputs(file)), one, other);
  }

  private static long calls(Results<Desk> results, String operation) {
    return results.report().profile().operations().stream()
        .filter(entry -> entry.task().equals(operation))
        .mapToLong(Profile.Entry::calls)
        .sum();
  }

  private static Table<Trade> trades(int count) {
    return Table.of(
        Trade.class,
        IntStream.range(0, count)
            .mapToObj(i -> new Trade(i % 2, i % 3, i, 0.5, "note " + i))
            .toList());
  }
}
