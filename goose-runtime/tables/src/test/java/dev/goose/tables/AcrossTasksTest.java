package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.goose.Goose;
import dev.goose.Results;
import dev.goose.Run;
import dev.goose.TaskFailedException;
import dev.goose.cost.Call;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.history.Execution;
import dev.goose.history.History;
import dev.goose.internal.storage.Deferred;
import dev.goose.report.Profile;
import dev.goose.tables.Shop.Sale;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcrossTasksTest {
  private static final List<Sale> SALES =
      List.of(
          new Sale(1, 1, 1, "a"),
          new Sale(1, 2, 2, "b"),
          new Sale(2, 2, 4, "c"),
          new Sale(2, 3, 0, "free"));

  @TempDir Path folder;
  private Goose goose;
  private Path file;
  private Flow<Shop> flow;
  private Set<String> before;

  @BeforeEach
  void open() {
    file = folder.resolve("sales.parquet");
    Table.of(Sale.class, SALES).writeParquet(file);
    flow = ShopGraph.of(new Shop.Inputs(file, List.of(1, 2, 3)));
    goose =
        Goose.builder()
            .withoutHistory()
            .scratch(folder.resolve("scratch"))
            .outputs(folder.resolve("out"))
            .build();
    before = Kept.names();
  }

  @AfterEach
  void nothingOutlivesTheGoose() {
    goose.close();
    assertThat(Kept.since(before)).isEqualTo(0);
  }

  @Test
  void aCachedTableIsReusedUntilItsFileChanges() {
    var builder = Blueprint.builder("Cached");
    Output<Object, Table<Sale>> sales =
        builder
            .task("sales")
            .cache()
            .returns(builder.<Path>input("file"), path -> Table.parquet(path, Sale.class));
    Flow<Object> cached = builder.build().bind(file);
    List<List<Sale>> contents = List.of(SALES, SALES, SALES.subList(0, 1));
    List<String> findings =
        List.of("sales: miss", "sales: hit", "sales: miss: input 'file' changed");
    try (Goose caching =
        Goose.builder()
            .withoutHistory()
            .scratch(folder.resolve("scratch"))
            .outputs(folder.resolve("out"))
            .cache(folder.resolve("cache"))
            .build()) {
      for (int i = 0; i < contents.size(); i++) {
        Table.of(Sale.class, contents.get(i)).writeParquet(file);
        Table<Sale> table;
        try (Run<Object> run = caching.open(cached)) {
          table = run.get(sales);
          assertThat(run.explain()).contains(findings.get(i));
        }
        assertThat(table.rows()).isEqualTo(contents.get(i));
      }
    }
  }

  @Test
  void theFileThatATaskNamesForATableIsInItsReadersKeys() {
    var builder = Blueprint.builder("Named");
    String name = file.toString();
    builder.task("sales").returns(in -> Table.parquet(Path.of(name), Sale.class));
    Output<Object, Long> count =
        builder.task("count").reads("sales").cache().returns(in -> in.<Table<?>>get(0).count());
    Flow<Object> named = builder.build().bind();
    try (Goose caching = Goose.builder().withoutHistory().cache(folder.resolve("cache")).build()) {
      assertThat(caching.run(named, count)).isEqualTo(4);
      assertThat(caching.run(named).explain()).contains("count: hit");
      Table.of(Sale.class, SALES.subList(0, 1)).writeParquet(file);
      assertThat(caching.run(named, count)).isEqualTo(1);
    }
  }

  @Test
  void aTableThatIsAnInputIsKeptForItsReaders() {
    var builder = Blueprint.builder("Given");
    Output<Object, Table<Sale>> sales = builder.input("sales");
    Output<Object, Long> count = builder.task("count").returns(sales, Table::count);
    Output<Object, List<Sale>> rows = builder.task("rows").returns(sales, Table::rows);
    try (Run<Object> run = goose.open(builder.build().bind(Table.parquet(file, Sale.class)))) {
      assertThat(run.get(count)).isEqualTo(4);
      assertThat(run.get(rows)).isEqualTo(SALES);
      assertThat(
              reads(run.profile()).entrySet().stream()
                  .filter(read -> read.getKey().contains("parquet"))
                  .toList())
          .containsExactly(Map.entry("read sales.parquet [shop, item, price, note]", 1L));
    }
    assertThat(Kept.since(before)).isEqualTo(0);
  }

  @Test
  void oneReaderReadsItsViewAndNothingIsKept() {
    Results<Shop> results = goose.run(flow, ShopGraph.ITEMS, ShopGraph.WAITS);
    assertThat(results.get(ShopGraph.ITEMS)).isEqualTo(2);
    assertThat(reads(results.report().profile()))
        .containsExactly("read sales.parquet [item, price] and filter", 1L);
  }

  @Test
  void aSharedTableIsFreedAfterItsLastReader() {
    try (Run<Shop> run = goose.open(flow, ShopGraph.TAKINGS, ShopGraph.ITEMS)) {
      assertThat(run.get(ShopGraph.TAKINGS)).isEqualTo(7);
      assertThat(Kept.since(before)).isEqualTo(1);
      assertThat(run.get(ShopGraph.ITEMS)).isEqualTo(2);
      assertThat(Kept.since(before)).isEqualTo(0);
      assertThat(run.explain()).contains("Table paid is kept for its readers, with [item, price]");
    }
  }

  @Test
  void anUnforeseenReaderGetsColumnsThatWereNotKept() {
    try (Run<Shop> run = goose.open(flow, ShopGraph.TAKINGS, ShopGraph.ITEMS)) {
      run.get(ShopGraph.TAKINGS);
      assertThat(run.get(ShopGraph.PAID).rows()).isEqualTo(SALES.subList(0, 3));
    }
  }

  @Test
  void aMappedReaderCountsAsSeveral() {
    Results<Shop> results = goose.run(flow, ShopGraph.PER_SHOP, ShopGraph.WAITS);
    assertThat(results.get(ShopGraph.PER_SHOP)).containsExactly(1, 2L, 2, 1L, 3, 0L);
    assertThat(results.explain()).contains("... and 2 more like this");
    assertThat(reads(results.report().profile()))
        .containsEntry("read sales.parquet [shop, price] and filter", 1L);
  }

  @Test
  void tablesAreGatheredAndFolded() {
    assertThat(goose.run(flow, ShopGraph.OF_SHOP).get(2).rows())
        .containsExactly(new Shop.Priced(2, 4));
    assertThat(goose.run(flow, ShopGraph.TOGETHER).doubles(ShopColumns.Priced.PRICE))
        .isEqualTo(new double[] {1, 2, 4});
  }

  @Test
  void eachPartOfARecordHasItsOwnReaders() {
    Results<Shop> results = goose.run(flow, ShopGraph.CHEAP_ITEMS, ShopGraph.CHEAP_TAKINGS);
    assertThat(results.get(ShopGraph.CHEAP_TAKINGS)).isEqualTo(3);
    assertThat(results.explain()).contains("Table cheap is kept");
    assertThat(reads(results.report().profile()))
        .containsEntry("read sales.parquet [price] and filter", 1L);
  }

  @Test
  void aTableInsideAValueKeepsWhatItReadsAlive() {
    Results<Shop> results = goose.run(flow, ShopGraph.UNBOXED, ShopGraph.WAITS);
    assertThat(results.get(ShopGraph.UNBOXED)).isEqualTo(4);
    assertThat(
            reads(results.report().profile()).keySet().stream()
                .filter(name -> name.contains("parquet"))
                .toList())
        .containsExactly("read sales.parquet [item, price] and filter");
  }

  @Test
  void historyFromAnEarlierGooseChoosesToReadAgain() throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("history.db");
    try (Goose first = Goose.builder().store(url).build()) {
      assertThat(first.run(flow, ShopGraph.TAKINGS, ShopGraph.ITEMS).explain())
          .contains("Table paid is kept");
    }
    List<String> names = new ArrayList<>();
    try (Connection store = DriverManager.getConnection(url);
        Statement statement = store.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT DISTINCT task FROM goose_executions WHERE task LIKE '%.keep'")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    assertThat(names).hasSize(1);
    try (History history = History.open(url)) {
      Execution slow =
          Execution.builder(Call.of(names.get(0), (double) file.toFile().length()))
              .seconds(60)
              .build();
      history.record(Collections.nCopies(20, slow));
    }
    try (Goose second = Goose.builder().store(url).build()) {
      Results<Shop> results = second.run(flow, ShopGraph.TAKINGS, ShopGraph.ITEMS);
      assertThat(results.get(ShopGraph.TAKINGS)).isEqualTo(7);
      assertThat(reads(results.report().profile()).keySet())
          .containsExactly(
              "read sales.parquet [price] and filter",
              "read sales.parquet [item, price] and filter");
    }
  }

  @Test
  void aViewPassesIntoASubPipeline() {
    assertThat(goose.run(flow, ShopGraph.COUNTED)).isEqualTo(3);
  }

  @Test
  void nullIsAValue() {
    assertThat(goose.run(flow, ShopGraph.ABSENT)).isTrue();
  }

  @Test
  void aScratchFileLivesUntilTheLastTableOverItIsRead() throws IOException {
    try (Run<Shop> run = goose.open(flow, ShopGraph.COPIED_COUNT)) {
      assertThat(run.get(ShopGraph.COPIED_COUNT)).isEqualTo(3);
      try (Stream<Path> left = Files.walk(folder.resolve("scratch"))) {
        assertThat(left.filter(path -> path.endsWith("copy.parquet")).toList()).isEmpty();
      }
    }
  }

  @Test
  void aRequestedTableOutlivesItsRunAndItsFilesButNotItsGoose() throws IOException {
    Table<Sale> copied = goose.run(flow, ShopGraph.COPIED);
    Files.delete(file);
    assertThat(copied.rows()).isEqualTo(SALES);
    assertThat(Files.exists(folder.resolve("out"))).isFalse();
    goose.close();
    assertThat(assertThrows(IllegalStateException.class, copied::rows))
        .hasMessageThat()
        .contains("'copied' was freed when its Goose closed");
  }

  @Test
  void aRequestedTableCanBeFilteredAndSharedOnceItsFileIsGone() throws IOException {
    Table<Sale> paid = goose.run(flow, ShopGraph.PAID);
    Files.delete(file);
    var builder = Blueprint.builder("Later");
    Output<Object, Table<Sale>> first = builder.task("first").returns(in -> paid.limit(2));
    Output<Object, Long> count = builder.task("count").returns(first, Table::count);
    builder.task("rows").returns(first, Table::rows);
    assertThat(goose.run(builder.build().bind()).get(count)).isEqualTo(2);
  }

  @Test
  void aFailedRunFreesWhatItKept() {
    assertThrows(
        TaskFailedException.class, () -> goose.run(flow, ShopGraph.BROKEN, ShopGraph.TAKINGS));
    assertThat(Kept.since(before)).isEqualTo(0);
  }

  @Test
  void aFilterReachesTheScanThroughThousandsOfTasks() {
    var builder = Blueprint.<Object>builder("Chain");
    Output<Object, Table<Sale>> latest =
        builder.task("t").returns(in -> Table.parquet(file, Sale.class));
    for (int i = 0; i < 3000; i++) {
      int excluded = i + 3;
      latest =
          builder
              .task("t" + i)
              .returns(latest, table -> table.filter(ShopColumns.Sale.ITEM.ne(excluded)));
    }
    Output<Object, Double> total =
        builder.task("total").returns(latest, table -> table.get(ShopColumns.Sale.PRICE.sum()));
    Results<Object> results = goose.run(builder.build().bind());
    assertThat(results.get(total)).isEqualTo(7);
    assertThat(reads(results.report().profile()))
        .containsExactly("read sales.parquet [item, price] and filter", 1L);
  }

  @Test
  void aSavedTableIsReopenedLazily() throws IOException {
    Path saved = folder.resolve("saved");
    Deferred.Reopener reopener = goose.run(flow, ShopGraph.PAID).save(saved);
    Path moved = folder.resolve("moved");
    Table<?> reopened = (Table<?>) reopener.open(moved);
    Files.move(saved, moved);
    assertThat(reopened.rows()).isEqualTo(SALES.subList(0, 3));
  }

  @Test
  void theDumpHasEachEndpointsColumns() throws IOException {
    JsonNode dump =
        new ObjectMapper()
            .readTree(Shop.class.getResourceAsStream("/META-INF/goose/dev.goose.tables.Shop.json"));
    assertThat(dump.findValuesAsText("columns"))
        .containsAtLeast("shop,item,price,note", "shop,price", "item");
  }

  private static Map<String, Long> reads(Profile profile) {
    return profile.operations().stream()
        .filter(entry -> entry.task().startsWith("read "))
        .collect(Collectors.toMap(Profile.Entry::task, Profile.Entry::calls));
  }

  @Test
  void aTableCanBeCarriedOverAnyNumberOfKeys() {
    var builder = Blueprint.builder("Ledger");
    builder.input("days");
    builder.task("opening").returns(in -> Table.of(Sale.class, SALES));
    builder
        .task("ledger")
        .each("days")
        .previous("ledger", "opening")
        .returns(
            in ->
                Table.concat(
                    Sale.class,
                    List.of(in.<Table<Sale>>get(1), Table.of(Sale.class, SALES.subList(0, 1)))));
    builder.task("closing").reduces("ledger").returns(in -> in.get(1));
    var rows = builder.task("rows").reads("closing").returns(in -> in.<Table<Sale>>get(0).rows());

    List<Sale> expected = new ArrayList<>(SALES);
    expected.addAll(Collections.nCopies(120, SALES.get(0)));
    assertThat(goose.run(builder.build().bind(IntStream.range(0, 120).boxed().toList()), rows))
        .isEqualTo(expected);
    assertThat(Kept.since(before)).isEqualTo(0);
  }
}
