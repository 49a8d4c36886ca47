package dev.goose.tables;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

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
      return switch (field.type().kind) {
        case TEXT -> type.equals("VARCHAR") || type.equals("UUID");
        case DATE, TIMESTAMP -> type.matches("DATE|TIMESTAMP(_\\w+)?");
        case BOOLEAN, INSTANT -> alwaysFits();
        default -> NUMBER.matcher(type).matches();
      };
    }
  }

  static ParquetLayout of(
      Path file,
      ParquetFooter footer,
      Set<String> withNulls,
      Schema schema,
      List<Term.Field> fields) {
    Map<String, Integer> positions = new Header(footer.names).positions(schema, file.toString());
    List<Found> columns = new ArrayList<>();
    for (Term.Field field : fields) {
      int position = Objects.requireNonNull(positions.get(field.name()));
      Found found =
          new Found(
              field,
              position,
              footer.types.get(position),
              withNulls.contains(footer.names.get(position)));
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
}
