package dev.goose.tables;

import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;

/**
 * What a Parquet file's footer says of the columns that a query reads.
 *
 * @param names all of its columns
 */
record ParquetLayout(List<String> names, List<Found> columns) {
  private static final Pattern NUMBER =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*");
  private static final List<String> WIDENING = List.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT");

  /** A column in the file, with DuckDB's name for its type. */
  record Found(Term.Field field, int position, String type, boolean mayBeNull) {
    /** Returns whether every value of the file's type is exactly one of the field's. */
    boolean alwaysFits() {
      String wanted = field.type().sql;
      return type.equals(wanted)
          || (WIDENING.contains(type) && WIDENING.indexOf(type) < WIDENING.indexOf(wanted))
          || (type.equals("FLOAT") && field.type() == ColumnType.DOUBLE)
          || type.equals("UUID");
    }

    private boolean mayFit() {
      return switch (field.type()) {
        case TEXT -> type.equals("VARCHAR") || type.equals("UUID");
        case DATE, TIMESTAMP -> type.matches("DATE|TIMESTAMP(_\\w+)?");
        case BOOLEAN, INSTANT -> alwaysFits();
        default -> NUMBER.matcher(type).matches();
      };
    }
  }

  static ParquetLayout of(Path file, Schema schema, List<Term.Field> fields) {
    Footer footer = new Footer(file);
    Map<String, Integer> positions = new Header(footer.names).positions(schema, file.toString());
    List<Found> columns = new ArrayList<>();
    for (Term.Field field : fields) {
      int position = Objects.requireNonNull(positions.get(field.name()));
      Found found =
          new Found(
              field,
              position,
              footer.types.get(position),
              footer.withNulls.contains(footer.names.get(position)));
      if (!found.mayFit()) {
        throw new TableException(
            "%s, column '%s': it holds %s, but %s.%s is %s. Change the component's type."
                .formatted(
                    file, footer.names.get(position), found.type(), schema, field, field.type()));
      }
      columns.add(found);
    }
    return new ParquetLayout(footer.names, columns);
  }

  private static final class Footer {
    final List<String> names = new ArrayList<>();
    final List<String> types = new ArrayList<>();
    final Set<String> withNulls = new HashSet<>();

    /** How many of the elements to come are inside a column, or else are the root. */
    private long nested = -1;

    Footer(Path file) {
      Sql sql = new Sql();
      String name = sql.bind(FileSet.literally(List.of(file)));
      try (DuckDBConnection connection = Database.connect()) {
        Database.execute(
            connection,
            "SELECT name, duckdb_type, num_children FROM parquet_schema(" + name + ")",
            sql,
            this::element);
        Database.execute(
            connection,
            "SELECT path_in_schema FROM parquet_metadata("
                + name
                + ") WHERE stats_null_count IS DISTINCT FROM 0",
            sql,
            row -> withNulls.add(row.getString(1)));
      } catch (SQLException e) {
        throw new TableException(file + ": cannot read it as Parquet: " + Database.cause(e), e);
      }
    }

    private void element(ResultSet row) throws SQLException {
      long children = row.getLong(3);
      if (nested == 0) {
        names.add(row.getString(1));
        types.add(children > 0 ? "nested values" : row.getString(2));
        nested = children;
      } else {
        nested = nested < 0 ? 0 : nested + children - 1;
      }
    }
  }
}
