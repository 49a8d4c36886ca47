package dev.goose.tables;

import static com.google.common.truth.Truth.assertThat;
import static dev.goose.tables.Market.START;
import static dev.goose.tables.Market.tick;
import static dev.goose.tables.MarketColumns.Placed.PLACE;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.tables.Market.Placed;
import dev.goose.tables.Market.Tick;
import dev.goose.tables.Records.Every;
import dev.goose.tables.Records.Units;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserSqlTest {
  private static final List<Tick> ROWS =
      List.of(
          tick(4, "c", 0, 9.0), tick(5, "a", 1, 7.0), tick(6, "b", 1, 7.0), tick(1, "d", 2, 1.0));
  private static final Table<Tick> TICKS = Table.of(Tick.class, ROWS);
  private static final String PLACES =
      "select symbol, rank() over (order by price) as place from t where id > ?";

  @TempDir Path folder;

  @Test
  void itIsLazyAndReadsOnlyTheColumnsThatItNames() {
    Path file = folder.resolve("ticks.parquet");
    Table<Placed> placed =
        Table.sql(Placed.class, PLACES, Map.of("t", Table.parquet(file, Tick.class)), 3);
    assertThat(placed.explain()).contains("read ticks.parquet [id, symbol, price]");
    assertThat(placed.sources()).containsExactly(file);
    TICKS.writeParquet(file);
    assertThat(placed.rows())
        .containsExactly(new Placed("a", 1), new Placed("b", 1), new Placed("c", 3))
        .inOrder();
    assertThat(placed.filter(MarketColumns.Placed.SYMBOL.eq("c")).list(PLACE)).containsExactly(3);
  }

  @Test
  void aCachedQueryFollowsTheFileOfItsTable() {
    var builder = Blueprint.builder("Counted");
    Output<Object, Integer> count =
        builder.task("count").cache().returns(builder.<Path>input("file"), UserSqlTest::countRows);
    Path file = folder.resolve("ticks.parquet");
    Flow<Object> flow = builder.build().bind(file);
    try (Goose goose = Goose.builder().withoutHistory().cache(folder.resolve("cache")).build()) {
      for (int rows : new int[] {4, 2}) {
        TICKS.limit(rows).writeParquet(file);
        assertThat(goose.run(flow, count)).isEqualTo(rows);
      }
    }
  }

  @Test
  void queriesNestWithTheirOwnNamesAndValues() {
    Table<Placed> inner = Table.sql(Placed.class, PLACES, Map.of("t", TICKS), 3);
    Table<Units> outer =
        Table.sql(
            Units.class,
            """
            with best as (select symbol from staged0 where place <= $2) -- a comment
            select id * $1 as UNITS from t join best using (symbol) where symbol <> '$1?';""",
            Map.of("T", TICKS.sort(MarketColumns.Tick.ID), "staged0", inner),
            10,
            1);
    assertThat(outer.rows()).containsExactly(new Units(50), new Units(60)).inOrder();
  }

  @Test
  void valuesAndColumnsKeepTheirTypes() {
    record Values(
        String text, BigDecimal money, Instant at, YearMonth month, DayOfWeek day, Long no) {}
    Values values =
        new Values(
            "'); select $1 --",
            new BigDecimal("0.1"),
            Instant.EPOCH,
            YearMonth.of(2024, 2),
            DayOfWeek.FRIDAY,
            null);
    Table<Values> made =
        Table.sql(
            Values.class,
            "select ? as text, ? as money, ? as \"at\", ? as month, ? as day, ? as no",
            Map.of(),
            values.text(),
            values.money(),
            values.at(),
            values.month(),
            values.day(),
            null);
    assertThat(Table.sql(Values.class, "from v", Map.of("v", made)).rows()).containsExactly(values);
    assertThat(
            Table.sql(Every.class, "from e", Map.of("e", Table.of(Every.class, List.of()))).rows())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select id as units from t                                                      | 4 5 6 1
          select id as units from t limit 2                                              | 4 5
          select -id as units from t order by price                                      | -1 -6 -5 -4
          select id as units from t order by all desc                                    | 6 5 4 1
          select distinct price as units from t limit 2                                  | 1 7
          select sum(id) as units from t group by day                                    | 1 4 11
          select id as units from t union select 2                                       | 1 2 4 5 6
          select count(*) as units from t                                                | 4
          select t.id as units from t where symbol.upper() = 'A'                         | 5
          select length(r::varchar) // 50 as units from t r limit 1                      | 1
          select x as units from t q(x) limit 1                                          | 4
          select #1 as units from t limit 1                                              | 4
          select count(*) as units from t natural join (select 7.0 as price)             | 2
          select id as units from t qualify row_number() over (order by price desc) = 2  | 5
          select coalesce(lag(id) over w, 0) as units from t window w as (order by price) | 0 1 5 6
          select sum(id) over (order by price rows 1 preceding) as units from t          | 1 6 10 11
          select sum(id) over (order by price) as units from t                           | 1 12 12 16
          select row_number() over (order by count(*)) * max(id) as units from t group by day | 2 4 18
          select price * row_number() over (order by count(*)) as units from t group by price | 1 18 21
          select price as units, row_number() over (order by count(*)) from t group by 1 | 1 7 9
          select price as units, row_number() over (order by count(*)) from t group by all | 1 7 9
          select first(-id order by price desc) as units from t where id > 4             | -6
          select arg_max(-id, day) as units from t where id > 4                          | -6
          select id as units from (from t order by price desc limit 2)                   | 4 5
          select units from (select distinct price as units from t order by 1 limit 1)   | 1
          select row_number() over () * id as units from t                               | 4 4 10 18
          select id, row_number() over (order by 0 * id) as units from (from t) join t using (id) | 1 2 3 4
          select sum(id) * row_number() over (order by sum(id)) as units from t          | 16
          select range, row_number() over (order by range % 1) as units from range(2, 0, -1) | 1 2
          select symbol, row_number() over (order by count(*)) as units from t group by all | 1 2 3 4
          select rank() over w as units from t window w as (order by price rows 2 preceding) | 1 2 2 4
          select 4 * cume_dist() over (order by price rows 1 preceding) as units from t  | 1 3 3 4
          select count(*) over (order by price rows unbounded preceding exclude group) as units from t | 0 1 1 3
          select sum(id) over (order by price rows between unbounded preceding and unbounded following exclude ties) as units from t | 10 11 16 16
          select count(*) over (order by price rows 1 preceding exclude current row) as units from t | 0 1 1 1
          select id, row_number() over (order by price range 1 preceding) as units from (from t order by id desc) | 1 4 2 3
          select last_value(id) over (order by price) as units from (from t order by id desc) | 1 4 6 6
          select nth_value(id, 2) over (order by price desc groups 1 preceding) as units from t qualify id > 4 | 5 5
          select first_value(nullif(id, 5) ignore nulls) over (partition by day order by price) as units from t | 1 4 6 6
          select list(id) over (partition by day order by price)[1] as units from (from t order by id desc) | 1 4 5 5
          select len(list(distinct price) over (order by day)) as units from t           | 1 2 2 3
          select arg_max(-id, price) over (partition by day) as units from t             | -6 -6 -4 -1
          select arg_min(id, day) over (order by price rows unbounded preceding) as units from t | 1 4 5 5
          select units from (select -id as units, price from t union select 0, 7 order by price limit 2) | -6 -1
          select units from (select distinct -id as units, price from t order by price limit 2) | -6 -1
          select id as units from (select distinct *, 1 from (from t order by id desc) order by price limit 2) | 1 5
          select units from (select distinct on (day) -id as units from t order by day)  | -6 -4 -1
          select units from (select distinct id % 2 as units from t order by price limit 1) | 1
          select id, row_number() over () as units from (select id from t group by id)   | 1 2 3 4
          with s as (from t order by id desc) select id, row_number() over () as units from s | 4 3 2 1
          select id, row_number() over (order by day) as units from (from t order by id desc) price | 4 1 2 3
          select -id, row_number() over (order by count(*)) as units from t group by all | 1 2 3 4
          select id + 1 as k, row_number() over (order by count(*)) as units from t group by k | 1 2 3 4
          select geomean(1) * row_number() over (order by 1) as units from t             | 1
          select units from (select -id as units from t order by price limit 2), (select max(id) from t order by 1) | -6 -1
          select id as units from (from t union by name select 2 as id, 7 as price order by price limit 2) | 1 2
          select id as units from t where exists (from t u where u.id = t.id + 1 limit 1) | 4 5
          select t.id * u.id as units from t positional join (from t order by id) u      | 4 6 20 30
          select -id, count(*) as n, n + row_number() over (order by count(*)) as units, n * 2 from t group by all | 2 3 4 5
          select range as units from range(2)                                            | 0 1
          select a as units from (pivot (select symbol, id from t) on symbol in ('a') using sum(id)) | 5
          with recursive r(units) as (select 1 union all select units + 1 from r where units < 3) from r | 1 2 3
          """)
  void rowsHaveOneOrder(String query, String expected) {
    List<Integer> units = units(query).list(RecordsColumns.Units.UNITS);
    assertThat(String.join(" ", units.stream().map(String::valueOf).toList())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          from 'x.csv'                                                    | reads 'x.csv', which is not among its tables [t]
          from "x.csv"                                                    | reads 'x.csv'
          from x.csv                                                      | reads 'x.csv'
          with csv as (from t) from x.csv                                 | reads 'x.csv'
          with "x.csv" as (from "x.csv") from "x.csv"                     | reads 'x.csv'
          with a as (from "x.csv"), "x.csv" as (from t) from a            | reads 'x.csv'
          from (with "x.csv" as (from t) from t), "x.csv"                 | reads 'x.csv'
          with recursive "x.csv" as (from "x.csv" union all from t) from t | reads 'x.csv'
          from t where id in (select id from 'x.parquet')                 | Table.parquet or Table.csv
          from t order by (select max(id) from READ_CSV(lower('X.csv')))   | reads from read_csv()
          from t, lateral (from read_text(symbol))                        | reads from read_text()
          from query('from x.csv')                                        | reads from query()
          from glob('*')                                                  | reads from glob()
          from duckdb_tables                                              | reads 'duckdb_tables'
          from kept1                                                      | reads 'kept1'
          from range((select count(*) from 'x.csv'))                      | reads 'x.csv'
          select year(now()) as units                                     | calls now(), whose value can change between runs
          select system.main.RANDOM() as units                            | calls random()
          select year(current_date) as units                              | reads current_date
          select year(ago(interval 1 day)) as units                       | calls ago()
          select year(age(day)) as units from t                           | calls age()
          select length(getenv('HOME')) as units                          | bind it to a ?
          select length(current_setting('threads')::varchar) as units     | calls current_setting()
          select [uuid() for x in [1]] as units                           | calls uuid()
          select reservoir_quantile(id, 0.5) over () as units from t      | calls reservoir_quantile(), whose estimate can change between runs. Use quantile_cont
          select first(id) as units from t                                | as in first(price ORDER BY day)
          select lag(id) over (partition by symbol) as units from t       | calls lag() on rows in no order
          select current_date.year() as units                             | reads current_date
          select CURRENT_TIMESTAMP.epoch().round() as units               | reads current_timestamp
          select localtimestamp.epoch() as units                          | reads localtimestamp
          select approx_quantile(id, 0.5) as units from t                 | calls approx_quantile(), whose estimate can change between runs. Use quantile_cont
          select length(json_group_array(id)) as units from t             | as in to_json(list(
          select id as units from (select id from t group by id limit 2)  | LIMIT or OFFSET but no ORDER BY
          select id as units from (from t union from t offset 2)          | LIMIT or OFFSET but no ORDER BY
          select id as units from (select distinct on (day) id from t)    | DISTINCT ON but no ORDER BY
          select count(*) over (order by day rows 1 preceding exclude ties) as units from t | Count it in GROUPS
          select arg_max(id, price) over (order by day) as units from t   | ROWS UNBOUNDED PRECEDING
          select id as units from t price qualify row_number() over (order by day) = 1 | an alias that no column has
          select u.id as units from t asof join t u using (day)           | Join with Table.asOfJoin
          select t.id as units from t positional join (select distinct day from t) | POSITIONAL JOIN of rows in no order
          from t using sample 2                                           | takes a random sample
          describe 'x.csv'                                                | does more than select rows
          with d as (delete from t returning *) from d                    | does more than select rows
          copy t to 'x.csv'                                               | must be one SELECT
          from t; from t                                                  | must be one SELECT
          select id from t wher id > 1                                    | cannot be parsed at line 1, column
          select ? as units                                               | has the parameters [$1], but is given 0
          select prize as units from t                                    | "price"
          select id from t                                                | there is no column 'units', which Units needs
          select symbol as units from t                                   | Units.units is Integer, but the SQL gives it as VARCHAR
          """)
  void refusesAtOnce(String query, String reason) {
    assertThat(assertThrows(IllegalArgumentException.class, () -> units(query)))
        .hasMessageThat()
        .contains(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select distinct last_value(id) over (partition by id % 7 order by g) as units from u",
        "select distinct arg_max(id, g) over (partition by id % 7) as units from u",
        "select id as units from (select id, g from u union select id, g from u order by g limit 5)",
        "select id as units from (from u union from u order by g limit 5)",
        "select id as units from (select distinct id, g from u order by g limit 5)",
        "select id as units from (select distinct on (g) id from u order by g)"
      })
  void tiesAreSettledWhicheverRowComesFirst(String query) {
    String rows = "with u as (select range as id, range % 3 as g from range(5000) order by ";
    assertThat(units(rows + "hash(id)) " + query).rows())
        .isEqualTo(units(rows + "id) " + query).rows());
  }

  @Test
  void aValueCannotNameAFile() {
    for (String query : List.of("from read_csv(?)", "from query_table(?)")) {
      assertThat(assertThrows(IllegalArgumentException.class, () -> units(query, "x.csv")))
          .hasMessageThat()
          .contains("where GOOSE cannot see a change");
    }
    assertThat(assertThrows(IllegalArgumentException.class, () -> units("select ?", folder)))
        .hasMessageThat()
        .contains("Give a file or a collection as a table");
    assertThat(units("select count(*) as units from t where day > ?", START).rows())
        .containsExactly(new Units(3));
  }

  @ParameterizedTest
  @CsvSource({
    "1.5, 1.5 is not a whole number",
    "3000000000, within the range of int",
    "null, is null"
  })
  void aValueThatDoesNotFitIsNotRounded(String value, String reason) {
    Table<Units> table = units("select " + value + " as units");
    assertThat(assertThrows(TableException.class, table::rows)).hasMessageThat().contains(reason);
  }

  private static Table<Units> units(String query, Object... values) {
    return Table.sql(Units.class, query, Map.of("t", TICKS), values);
  }

  private static int countRows(Path file) {
    return Table.sql(
            Units.class,
            "select count(*) as units from t",
            Map.of("t", Table.parquet(file, Tick.class)))
        .rows()
        .get(0)
        .units();
  }
}
