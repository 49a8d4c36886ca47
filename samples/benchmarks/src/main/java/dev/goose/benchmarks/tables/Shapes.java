package dev.goose.benchmarks.tables;

import static dev.goose.benchmarks.tables.HandWritten.quoted;
import static dev.goose.samples.sales.SalesColumns.Row.X;
import static dev.goose.samples.sales.SalesColumns.Row.Y;
import static dev.goose.samples.sales.SalesColumns.Row.Z;
import static java.util.stream.Collectors.joining;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.samples.sales.Sales.Row;
import dev.goose.tables.Column;
import dev.goose.tables.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Kinds of work on tables, each for GOOSE and by hand. Every z is whole, so sums are exact. */
public final class Shapes implements AutoCloseable {
  /** Some work, and the largest size at which it is timed. */
  public record Shape(String name, int large, Sized at) {}

  /** Prepares the files of some work. */
  public interface Sized {
    Rivals size(int size) throws Exception;
  }

  /** Two ways to one number. */
  public record Rivals(Callable<Double> goose, Callable<Double> sql) {}

  private static final String COLUMNS =
      "(i % 10)::INT a, (hash(i) % 1000)::INT x, i::INT y, (i % 997)::DOUBLE z, 'note ' || i % 5000 note";
  private static final int FAN_OUT_ROWS = 500_000;

  private final Path folder;
  private final DuckDBConnection connection;
  private final Goose goose = Goose.builder().withoutHistory().withoutProgressBar().build();

  /** Keeps its files in a folder, where a later run finds them. */
  public Shapes(Path folder) throws SQLException {
    this.folder = folder;
    connection = (DuckDBConnection) HandWritten.connect();
  }

  public List<Shape> all() {
    return List.of(
        new Shape("rows into records", 2_000_000, this::records),
        new Shape("a column into an array", 5_000_000, this::column),
        new Shape("records into a table", 1_000_000, this::list),
        new Shape("a join", 5_000_000, this::join),
        new Shape("a filter by a set", 50_000, this::among),
        new Shape("columns in a wide CSV file", 5_000, this::wide),
        new Shape("Parquet files", 1_000, files -> files(files, "parquet")),
        new Shape("CSV files", 1_000, files -> files(files, "csv")),
        new Shape("keys, each filtering a table", 2_000, this::filters),
        new Shape("keys, each making a table", 2_000, this::pieces));
  }

  @Override
  public void close() throws SQLException {
    goose.close();
    connection.close();
  }

  private Rivals records(int rows) throws SQLException {
    Path file = file(rows);
    return new Rivals(
        () -> Table.parquet(file, Row.class).rows().stream().mapToDouble(Row::z).sum(),
        () -> {
          List<Row> all = new ArrayList<>();
          try (Statement statement = connection.createStatement();
              ResultSet row = statement.executeQuery("FROM " + quoted(file))) {
            while (row.next()) {
              all.add(
                  new Row(
                      row.getInt(1),
                      row.getInt(2),
                      row.getInt(3),
                      row.getDouble(4),
                      row.getString(5)));
            }
          }
          return all.stream().mapToDouble(Row::z).sum();
        });
  }

  private Rivals column(int rows) throws SQLException {
    Path file = file(rows);
    return new Rivals(
        () -> DoubleStream.of(Table.parquet(file, Row.class).doubles(Z)).sum(),
        () -> sum("SELECT z FROM " + quoted(file)));
  }

  private Rivals list(int rows) {
    List<Row> all = rows(0, rows);
    return new Rivals(() -> Table.of(Row.class, all).get(Z.sum()), () -> appendedSum(all));
  }

  private Rivals join(int rows) throws SQLException {
    Path left = file(rows);
    Path right = file(rows / 10);
    return new Rivals(
        () ->
            Table.parquet(left, XZ.class)
                .join(
                    Table.parquet(right, Id.class),
                    XZ.class,
                    new Column.OfNumber<XZ, Integer, Long>(XZ.class, "x")
                        .matches(new Column.OfNumber<Id, Integer, Long>(Id.class, "y")))
                .get(new Column.OfNumber<XZ, Double, Double>(XZ.class, "z").sum()),
        () ->
            sum(
                "SELECT sum(l.z) FROM %s l JOIN %s r ON l.x = r.y"
                    .formatted(quoted(left), quoted(right))));
  }

  private record XZ(int x, double z) {}

  private record Id(int y) {}

  private Rivals among(int values) throws SQLException {
    Path file = file(FAN_OUT_ROWS);
    List<Integer> ids = IntStream.range(0, values).mapToObj(i -> 7 * i).toList();
    return new Rivals(
        () -> Table.parquet(file, Row.class).filter(Y.isIn(ids)).get(Z.sum()),
        () ->
            sum(
                "SELECT sum(z) FROM %s WHERE y IN (SELECT unnest(?::INT[]))"
                    .formatted(quoted(file)),
                connection.createArrayOf("INT", ids.toArray())));
  }

  private Rivals wide(int columns) throws SQLException {
    Path file =
        write(
            "wide" + columns + ".csv",
            COLUMNS + IntStream.range(0, columns).mapToObj(i -> ", i c" + i).collect(joining()),
            0,
            1000);
    String types =
        "a: 'INT', x: 'INT', y: 'INT', z: 'DOUBLE', note: 'TEXT'"
            + IntStream.range(0, columns).mapToObj(i -> ", c" + i + ": 'TEXT'").collect(joining());
    return new Rivals(
        () -> Table.csv(file, Row.class).get(Z.sum()),
        () ->
            sum(
                "SELECT sum(z) FROM read_csv(%s, header = true, auto_detect = false, columns = {%s})"
                    .formatted(quoted(file), types)));
  }

  private Rivals files(int files, String format) throws SQLException, IOException {
    Path glob = Files.createDirectories(folder.resolve(format + files)).resolve("*." + format);
    for (int i = 0; i < files; i++) {
      write(format + files + "/" + i + "." + format, COLUMNS, 100 * i, 100 * (i + 1));
    }
    Table<Row> table =
        format.equals("csv") ? Table.csv(glob, Row.class) : Table.parquet(glob, Row.class);
    return new Rivals(() -> table.get(Z.sum()), () -> sum("SELECT sum(z) FROM " + quoted(glob)));
  }

  private Rivals filters(int keys) throws SQLException {
    Path file = file(FAN_OUT_ROWS);
    var builder = Blueprint.builder("Filters");
    builder.task("rows").returns(in -> Table.parquet(file.toAbsolutePath(), Row.class));
    builder
        .task("z")
        .each(builder.input("keys"))
        .reads("rows")
        .returns(
            in ->
                DoubleStream.of(in.<Table<Row>>get(1).filter(X.eq(in.<Integer>get(0))).doubles(Z))
                    .sum());
    Output<Object, Double> total =
        builder
            .task("total")
            .reads("z")
            .returns(in -> in.<Map<?, Double>>get(0).values().stream().mapToDouble(z -> z).sum());
    Flow<Object> flow = builder.build().bind(IntStream.range(0, keys).boxed().toList());
    return new Rivals(
        () -> goose.run(flow, total),
        () -> {
          execute("CREATE OR REPLACE TABLE kept AS FROM " + quoted(file));
          double all = 0;
          for (int key = 0; key < keys; key++) {
            all += sum("SELECT z FROM kept WHERE x = ?", key);
          }
          return all;
        });
  }

  private Rivals pieces(int keys) {
    var builder = Blueprint.builder("Pieces");
    builder
        .task("piece")
        .each(builder.input("keys"))
        .returns(in -> Table.of(Row.class, rows(10 * in.<Integer>get(0), 10)));
    Output<Object, Double> total =
        builder
            .task("total")
            .reads("piece")
            .returns(
                in -> Table.concat(Row.class, in.<Map<?, Table<Row>>>get(0).values()).get(Z.sum()));
    Flow<Object> flow = builder.build().bind(IntStream.range(0, keys).boxed().toList());
    return new Rivals(() -> goose.run(flow, total), () -> appendedSum(rows(0, 10 * keys)));
  }

  private static List<Row> rows(int from, int count) {
    return IntStream.range(from, from + count)
        .mapToObj(i -> new Row(i % 10, i % 1000, i, i % 997, "note " + i))
        .toList();
  }

  private double appendedSum(List<Row> rows) throws SQLException {
    execute("CREATE OR REPLACE TABLE list (z DOUBLE)");
    try (DuckDBAppender appender = connection.createAppender("list")) {
      for (Row row : rows) {
        appender.beginRow().append(row.z()).endRow();
      }
    }
    return sum("SELECT sum(z) FROM list");
  }

  private Path file(int rows) throws SQLException {
    return write(rows + ".parquet", COLUMNS, 0, rows);
  }

  private Path write(String name, String columns, int from, int to) throws SQLException {
    Path file = folder.resolve(name);
    if (Files.notExists(file)) {
      execute(
          "COPY (SELECT %s FROM range(%s, %s) t(i)) TO %s"
              .formatted(columns, from, to, quoted(file)));
    }
    return file;
  }

  private double sum(String query, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      DoubleStream.Builder all = DoubleStream.builder();
      try (ResultSet row = statement.executeQuery()) {
        while (row.next()) {
          all.add(row.getDouble(1));
        }
      }
      return all.build().sum();
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
