package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.RecordsColumns.Order.CUSTOMER;
import static dev.goose.tables.RecordsColumns.Order.ID;
import static dev.goose.tables.RecordsColumns.Order.PRICE;
import static dev.goose.tables.RecordsColumns.Order.UNITS;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.annotations.Columns;
import dev.goose.tables.Records.Cell;
import dev.goose.tables.Records.Customer;
import dev.goose.tables.Records.Every;
import dev.goose.tables.Records.Order;
import dev.goose.tables.Records.Placed;
import dev.goose.tables.Records.Spend;
import dev.goose.tables.Records.Valued;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  private static final Table<Order> ORDERS =
      Table.of(
          Order.class,
          List.of(
              new Order(1, "ann", 2, 1.5),
              new Order(2, "bob", null, 4),
              new Order(3, "ann", 5, 2),
              new Order(4, null, 1, 8)));
  private static final Table<Customer> CUSTOMERS =
      Table.of(Customer.class, List.of(new Customer("ann", "York"), new Customer("cy", "Hull")));

  @TempDir Path folder;

  @Test
  void conditionsFollowSql() {
    assertThat(ids(UNITS.gt(1))).containsExactly(1, 3);
    assertThat(ids(UNITS.gt(1).not())).containsExactly(4);
    assertThat(ids(UNITS.isNull().or(CUSTOMER.isNull()))).containsExactly(2, 4);
    assertThat(ids(UNITS.orElse(0).between(0, 2).and(ID.ne(UNITS)))).containsExactly(1, 4);
    assertThat(ids(CUSTOMER.isIn(List.of("bob", "cy")))).containsExactly(2);
    assertThat(ids(ID.isIn(List.of()))).isEmpty();
    assertThat(ids(CUSTOMER.contains("%"))).isEmpty();
    assertThat(ids(CUSTOMER.toUpperCase().startsWith("B").or(CUSTOMER.endsWith("nn"))))
        .containsExactly(1, 2, 3);
    assertThat(ids(CUSTOMER.toUpperCase().toLowerCase().concat(CUSTOMER).eq("bobbob")))
        .containsExactly(2);
  }

  @Test
  void aChecksumFollowsTheRowsInViewAndTheirOrder() {
    Table<Order> dearer = ORDERS.derive(Order.class, PRICE.times(2.0).as(PRICE));

    assertThat(ORDERS.sort(PRICE.descending()).checksum(null)).isNotEqualTo(ORDERS.checksum(null));
    assertThat(Table.of(Order.class, dearer.sort(PRICE).rows()).checksum(null))
        .isEqualTo(dearer.sort(PRICE).checksum(null));
    assertThat(dearer.checksum(null)).isNotEqualTo(ORDERS.checksum(null));
    assertThat(dearer.checksum(Set.of("id"))).isEqualTo(ORDERS.checksum(Set.of("id")));
    assertThat(ORDERS.limit(0).checksum(Set.of())).isNotEqualTo(ORDERS.checksum(Set.of()));
  }

  @Test
  void computesColumns() {
    assertThat(
            ORDERS
                .derive(
                    Valued.class,
                    UNITS.orElse(0).toDouble().times(PRICE).as(RecordsColumns.Valued.VALUE))
                .rows())
        .containsExactly(new Valued(1, 3), new Valued(2, 0), new Valued(3, 10), new Valued(4, 8))
        .inOrder();
    assertThat(ORDERS.doubles(ID.dividedBy(4).round(1))).isEqualTo(new double[] {0.3, 0.5, 0.8, 1});
    assertThat(ORDERS.longs(ID.minus(3).abs().toLong())).isEqualTo(new long[] {2, 1, 0, 1});
    assertThat(ORDERS.list(CUSTOMER.concat("!").length())).containsExactly(4, 4, 4, null).inOrder();
    assertThat(ORDERS.ints(PRICE.gt(3.0).choose(ID, UNITS))).isEqualTo(new int[] {2, 2, 5, 4});
    assertThat(ORDERS.get(PRICE.toDecimal().times(new BigDecimal("0.1")).sum()))
        .isEqualTo(new BigDecimal("1.55"));
  }

  @Test
  void groups() {
    Table<Spend> spend =
        ORDERS
            .groupBy(CUSTOMER)
            .aggregate(
                Spend.class,
                UNITS.sum().as(RecordsColumns.Spend.UNITS),
                PRICE.mean().as(RecordsColumns.Spend.PRICE),
                Aggregate.count().as(RecordsColumns.Spend.ORDERS));
    assertThat(spend.rows())
        .containsExactly(
            new Spend("ann", 7, 1.75, 2), new Spend("bob", 0, 4, 1), new Spend(null, 1, 8, 1));
    assertThat(spend.filter(RecordsColumns.Spend.UNITS.gt(1L)).count()).isEqualTo(1);
    assertThat(ORDERS.groupBy(CUSTOMER).toMap(UNITS.max()))
        .containsExactly("ann", 5, "bob", null, null, 1)
        .inOrder();
    assertThat(ORDERS.limit(0).get(PRICE.min())).isNull();
    assertThat(ORDERS.get(UNITS.count())).isEqualTo(3);
  }

  @Test
  void joins() {
    Match<Order, Customer> on = CUSTOMER.matches(RecordsColumns.Customer.CUSTOMER);
    assertThat(ORDERS.join(CUSTOMERS, Placed.class, on).rows())
        .containsExactly(new Placed(1, "ann", "York"), new Placed(3, "ann", "York"));
    Table<Placed> all = ORDERS.leftJoin(CUSTOMERS, Placed.class, on);
    assertThat(all.filter(RecordsColumns.Placed.CITY.isNull()).rows())
        .containsExactly(new Placed(2, "bob", null), new Placed(4, null, null));
    assertThat(
            assertThrows(
                IllegalArgumentException.class,
                () -> ORDERS.join(ORDERS, Order.class, ID.matches(ID))))
        .hasMessageThat()
        .contains("Both Order and Order have 'customer'");
  }

  @Test
  void sortsLimitsAndPrints() {
    assertThat(ORDERS.sort(CUSTOMER.descending(), PRICE.ascending()).format(3).lines().toList())
        .containsExactly(
            "id  customer  units  price",
            " 2  bob        null    4.0",
            " 1  ann           2    1.5",
            " 3  ann           5    2.0",
            "...")
        .inOrder();
  }

  @Test
  void explainsWithoutReading() {
    String text =
        Table.parquet(folder.resolve("absent.parquet"), Order.class)
            .sort(PRICE.ascending())
            .filter(ID.gt(3))
            .select(Records.Units.class)
            .explain();
    assertThat(text.lines().skip(1).map(String::strip).toList())
        .containsExactly(
            "Before optimisation:",
            "read absent.parquet [id, customer, units, price]",
            "sort by price",
            "filter id > 3",
            "derive units",
            "After optimisation:",
            "read absent.parquet [id, units, price]",
            "filter id > 3",
            "sort by price",
            "derive units")
        .inOrder();
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv"})
  void everyTypeSurvivesAFile(String format) {
    List<Every> rows =
        List.of(
            new Every(
                true,
                Byte.MIN_VALUE,
                Short.MAX_VALUE,
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                0.1f,
                1e-300,
                new BigDecimal("-1234567890123456789012345678.0123456789"),
                " a,\"b\"\n€ ",
                LocalDate.of(1500, 2, 28),
                LocalDateTime.of(2024, 3, 31, 1, 30),
                Instant.parse("1969-12-31T23:59:59.000001Z")),
            new Every(
                false,
                (byte) 0,
                (short) 0,
                0,
                0L,
                Float.NEGATIVE_INFINITY,
                Double.NaN,
                new BigDecimal("100"),
                "",
                null,
                null,
                null),
            new Every(
                null, null, null, 1, null, null, null, BigDecimal.ZERO, null, null, null, null));
    Path file = folder.resolve("it's [all]; here*");
    Table<Every> table = Table.of(Every.class, rows);
    if (format.equals("csv")) {
      table.writeCsv(file);
    } else {
      table.writeParquet(file);
    }
    Table<Every> read =
        format.equals("csv") ? Table.csv(file, Every.class) : Table.parquet(file, Every.class);
    assertThat(read.rows()).isEqualTo(rows);
    assertThat(read.limit(1).list(RecordsColumns.Every.INSTANT.toDate()))
        .containsExactly(LocalDate.of(1969, 12, 31));
    assertThat(
            read.filter(RecordsColumns.Every.TIME.eq(rows.get(0).time()))
                .ints(RecordsColumns.Every.DAY.month()))
        .isEqualTo(new int[] {2});
    assertThat(read.limit(1).ints(RecordsColumns.Every.INSTANT.year())).isEqualTo(new int[] {1969});
    assertThat(read.limit(1).ints(RecordsColumns.Every.INSTANT.day())).isEqualTo(new int[] {31});
  }

  @Test
  void textStaysText() throws IOException {
    Table<Customer> odd =
        Table.of(Customer.class, List.of(new Customer("'); DROP TABLE t; -- $1 ?", "=1+1")));
    assertThat(odd.filter(RecordsColumns.Customer.CUSTOMER.eq("'); DROP TABLE t; -- $1 ?")).count())
        .isEqualTo(1);
    odd.writeCsvForSpreadsheet(folder.resolve("odd.csv"));
    assertThat(Files.readString(folder.resolve("odd.csv"))).contains(",'=1+1");
  }

  @Test
  void aFailedWriteLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("old.csv"), "old");
    assertThat(
            assertThrows(
                TableException.class, () -> ORDERS.select(Records.Units.class).writeCsv(file)))
        .hasMessageThat()
        .contains("Units.units cannot hold null");
    assertThat(Files.readString(file)).isEqualTo("old");
    assertThat(folder.toFile().list()).hasLength(1);
  }

  @Test
  void refusesWhatWouldBeWrong() {
    assertThat(assertThrows(TableException.class, () -> ORDERS.ints(UNITS)))
        .hasMessageThat()
        .contains("'units' is null");
    assertThat(assertThrows(TableException.class, () -> ORDERS.ints(ID.times(Integer.MAX_VALUE))))
        .hasMessageThat()
        .contains("Overflow");
    assertThat(assertThrows(IllegalArgumentException.class, () -> ORDERS.select(Placed.class)))
        .hasMessageThat()
        .contains("Nothing gives Placed.city");
    assertThat(assertThrows(IllegalArgumentException.class, () -> ORDERS.select(Spend.class)))
        .hasMessageThat()
        .contains("Spend.units is Long");
  }

  @Test
  void runsUpToItsLimitsAndRefusesBeyond() {
    Table<Order> deep = ORDERS;
    Numeric<Order, Integer, Long> sum = ID;
    for (int i = 0; i < 98; i++) {
      deep = deep.derive(Order.class, ID.plus(1).as(ID));
      sum = sum.plus(1);
    }
    assertThat(deep.limit(1).ints(sum)).isEqualTo(new int[] {197});
    Table<Order> deepest = deep.limit(1);
    Numeric<Order, Integer, Long> longest = sum.abs().abs();
    assertThrows(IllegalArgumentException.class, () -> deepest.limit(1));
    assertThrows(IllegalArgumentException.class, longest::abs);
  }

  @Test
  void passesOnRowsInOrderAcrossPages() {
    List<Integer> seen = new ArrayList<>();
    Table<Cell> square =
        cells(500)
            .join(
                cells(500)
                    .derive(
                        Records.Units.class, RecordsColumns.Cell.A.as(RecordsColumns.Units.UNITS)),
                Product.class,
                RecordsColumns.Cell.B.matches(RecordsColumns.Units.UNITS.times(0)))
            .derive(
                Cell.class,
                TableTest_ProductColumns.A.times(500)
                    .plus(TableTest_ProductColumns.UNITS)
                    .as(RecordsColumns.Cell.A));
    square.sort(RecordsColumns.Cell.A.ascending()).forEach(cell -> seen.add(cell.a()));
    assertThat(seen.equals(IntStream.range(0, 250_000).boxed().toList())).isTrue();
  }

  @Test
  void anInterruptStopsAQuery() {
    Table<Cell> many = cells(3000);
    for (int i = 0; i < 3; i++) {
      Table<Records.Units> other =
          cells(3000)
              .derive(Records.Units.class, RecordsColumns.Cell.A.as(RecordsColumns.Units.UNITS));
      many =
          many.join(
                  other,
                  Product.class,
                  RecordsColumns.Cell.B.matches(RecordsColumns.Units.UNITS.times(0)))
              .derive(
                  Cell.class,
                  TableTest_ProductColumns.A.plus(TableTest_ProductColumns.UNITS)
                      .abs()
                      .as(RecordsColumns.Cell.A));
    }
    Table<Cell> endless = many;
    Thread.currentThread().interrupt();
    try {
      assertThrows(CancellationException.class, () -> endless.get(RecordsColumns.Cell.A.max()));
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void optimisedPlansAgreeWithStreams() {
    Random random = new Random(7);
    for (int trial = 0; trial < 60; trial++) {
      List<Cell> rows =
          IntStream.range(0, 30)
              .mapToObj(i -> new Cell(random.nextInt(9), random.nextInt(9)))
              .toList();
      Table<Cell> table = Table.of(Cell.class, rows);
      for (int step = 0; step < 6; step++) {
        int n = random.nextInt(6);
        var a = RecordsColumns.Cell.A;
        var b = RecordsColumns.Cell.B;
        switch (random.nextInt(6)) {
          case 0 -> {
            table = table.filter(a.gt(n));
            rows = rows.stream().filter(row -> row.a() > n).toList();
          }
          case 1 -> {
            table = table.filter(b.ne(n).and(a.ne(b)));
            rows = rows.stream().filter(row -> row.b() != n && row.a() != row.b()).toList();
          }
          case 2 -> {
            table = table.derive(Cell.class, b.as(a), a.plus(n).as(b));
            rows = rows.stream().map(row -> new Cell(row.b(), row.a() + n)).toList();
          }
          case 3 -> {
            table = table.sort(b.ascending(), a.ascending()).limit(4L * n);
            rows =
                rows.stream()
                    .sorted(Comparator.comparing(Cell::b).thenComparing(Cell::a))
                    .limit(4L * n)
                    .toList();
          }
          case 4 -> {
            table = Table.concat(Cell.class, List.of(table, table));
            rows = Stream.concat(rows.stream(), rows.stream()).toList();
          }
          default -> {
            table = table.groupBy(a).aggregate(Cell.class, b.max().as(b));
            rows =
                rows.stream()
                    .collect(Collectors.toMap(Cell::a, Cell::b, Math::max))
                    .entrySet()
                    .stream()
                    .map(it -> new Cell(it.getKey(), it.getValue()))
                    .toList();
          }
        }
      }
      assertThat(table.rows()).containsExactlyElementsIn(rows);
      assertThat(table.count()).isEqualTo(rows.size());
    }
  }

  @Columns
  record Product(int a, int b, int units) {}

  private static Table<Cell> cells(int count) {
    return Table.of(Cell.class, IntStream.range(0, count).mapToObj(i -> new Cell(i, 0)).toList());
  }

  private static List<Integer> ids(Condition<Order> condition) {
    return ORDERS.filter(condition).list(ID);
  }

  @Test
  void aLargeSetFiltersInOrderAndLeavesNullUnknown() {
    List<Order> orders =
        IntStream.range(0, 500)
            .mapToObj(i -> new Order(i, "c", i == 7 ? null : 500 - i, 1))
            .toList();
    var even =
        RecordsColumns.Order.UNITS.isIn(IntStream.range(0, 120_000).mapToObj(i -> 2 * i).toList());
    Table<Order> table = Table.of(Order.class, orders);
    assertThat(table.filter(even).rows())
        .isEqualTo(orders.stream().filter(order -> order.id() % 2 == 0).toList());
    assertThat(table.filter(even.not()).count()).isEqualTo(249);
  }

  @Test
  void hundredsOfTablesAreConcatenatedInOrder() {
    List<Cell> cells = IntStream.range(0, 250).mapToObj(i -> new Cell(i, -i)).toList();
    Table<Cell> all = Table.of(Cell.class, cells);
    for (Function<Cell, Table<Cell>> part :
        List.<Function<Cell, Table<Cell>>>of(
            cell -> Table.of(Cell.class, List.of(cell)),
            cell -> all.filter(RecordsColumns.Cell.A.eq(cell.a())))) {
      Table<Cell> joined = Table.concat(Cell.class, cells.stream().map(part).toList());
      assertThat(joined.filter(RecordsColumns.Cell.B.lt(0)).rows())
          .isEqualTo(cells.subList(1, 250));
      assertThat(joined.count()).isEqualTo(250);
    }
  }

  @Test
  void rowsAreSplitByKeyAndCounted() {
    List<Order> orders =
        List.of(
            new Order(1, null, 1, 1),
            new Order(2, "b", 1, 1),
            new Order(3, "a", 1, 1),
            new Order(4, "b", 1, 1));
    var groups = Table.of(Order.class, orders).groupBy(RecordsColumns.Order.CUSTOMER);
    assertThat(groups.rows())
        .containsExactly(
            "a",
            List.of(orders.get(2)),
            "b",
            List.of(orders.get(1), orders.get(3)),
            null,
            List.of(orders.get(0)))
        .inOrder();
    record Count(long n) {}
    assertThat(
            groups
                .aggregate(
                    Count.class,
                    Aggregate.count().as(new Column.OfNumber<Count, Long, Long>(Count.class, "n")))
                .rows())
        .containsExactly(new Count(1), new Count(1), new Count(2));
  }

  @Test
  void columnsAreComparedAndCombinedWithEachOther() {
    var a = RecordsColumns.Cell.A;
    var b = RecordsColumns.Cell.B;
    Table<Cell> cells =
        Table.of(
            Cell.class, List.of(new Cell(1, 2), new Cell(2, 2), new Cell(5, 2), new Cell(5, 2)));
    assertThat(
            Stream.of(a.eq(b), a.lt(b), a.le(b), a.gt(b), a.ge(b), a.isNotNull())
                .map(test -> cells.filter(test).count())
                .toList())
        .containsExactly(1L, 1L, 2L, 2L, 3L, 4L)
        .inOrder();
    assertThat(cells.ints(a.minus(b))).isEqualTo(new int[] {-1, 0, 3, 3});
    assertThat(cells.ints(a.dividedBy(b).toInt())).isEqualTo(new int[] {0, 1, 2, 2});
    assertThat(cells.groupBy(a, b).aggregate(Cell.class).count()).isEqualTo(3);
  }
}
