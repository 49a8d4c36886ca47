package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parquet files, read as a record. */
public record ParquetSource(FileSet set, Schema schema) implements Source {
  /**
   * What files must have in common to be read by one scan.
   *
   * @param names all of their columns
   * @param columns those that a query reads, without any that the folders give
   */
  private record Layout(List<String> names, Map<Term.Field, ParquetColumn> columns) {}

  @Override
  public Optional<InputFiles> files() {
    return Optional.of(set);
  }

  @Override
  public Reading open(List<Term.Field> fields, List<Term> conditions) {
    List<Path> files =
        PartitionPruning.of(set.list(schema), schema, conditions, ParquetSource::headers);
    Map<Path, ParquetFooter> footers = ParquetFooter.of(files);
    // Over all the files, so that those which differ only in this are still read by one scan.
    Set<String> withNulls = new HashSet<>();
    footers.values().forEach(footer -> withNulls.addAll(footer.withNulls));
    var runs =
        FileSet.runs(files, file -> layout(file, footerOf(file, footers), withNulls, fields));
    return sql -> sql.concatenation(runs, run -> select(run.getKey(), run.getValue(), fields, sql));
  }

  @Override
  public String toString() {
    return set.toString();
  }

  static Stream<Header> headers(List<Path> files) {
    Map<Path, ParquetFooter> footers = ParquetFooter.of(files);
    return files.stream().map(file -> new Header(footerOf(file, footers).names));
  }

  private static ParquetFooter footerOf(Path file, Map<Path, ParquetFooter> footers) {
    return Objects.requireNonNull(footers.get(file));
  }

  private Layout layout(
      Path file, ParquetFooter footer, Set<String> withNulls, List<Term.Field> fields) {
    Map<Term.Field, Integer> positions =
        new Header(footer.names).positions(schema, Partition.columnsOf(file), file.toString());
    Map<Term.Field, ParquetColumn> columns = new HashMap<>();
    for (Term.Field field : fields) {
      Integer position = positions.get(field);
      if (position == null) {
        continue;
      }
      String name = footer.names.get(position);
      ParquetColumn column =
          new ParquetColumn(field, position, footer.types.get(position), withNulls.contains(name));
      if (!column.mayFit()) {
        throw new TableException(
            "%s, column '%s': it holds %s, but %s.%s is %s. %s"
                .formatted(
                    file,
                    name,
                    column.type(),
                    schema,
                    field,
                    field.type(),
                    advice(file, name, column)));
      }
      columns.put(field, column);
    }
    return new Layout(footer.names, columns);
  }

  private static String advice(Path file, String name, ParquetColumn column) {
    if (PandasColumns.isPeriod(file, name)) {
      return "It is a pandas Period, which is stored as a count since 1970. Convert it with to_timestamp() before writing the file.";
    }
    return column
        .suitableType()
        .map(type -> "Declare it as " + type + ".")
        .orElse("No component can hold that; leave it out of the record.");
  }

  private String select(Layout layout, List<Path> files, List<Term.Field> fields, Sql sql) {
    List<String> names =
        new ArrayList<>(
            IntStream.range(0, layout.names().size()).mapToObj(i -> "unread" + i).toList());
    List<String> outputs = new ArrayList<>();
    for (Term.Field field : fields) {
      ParquetColumn column = layout.columns().get(field);
      String value;
      if (column == null) {
        value = Partition.column(files, schema, field, sql);
      } else {
        String name = sql.scanned(this, field);
        names.set(column.position(), name);
        value = value(column, name, sql);
      }
      outputs.add(value + " AS " + sql.alias(field.name()));
    }
    // Most writers leave NaN out of a row group's greatest value, which DuckDB would then trust.
    return Sql.select(outputs.stream())
        + " FROM read_parquet(%s, hive_partitioning = false, can_have_nan = true) t(%s)"
            .formatted(sql.bind(FileSet.literally(files)), String.join(", ", names));
  }

  private String value(ParquetColumn column, String name, Sql sql) {
    Term.Field field = column.field();
    String value = column.value(name, sql, (found, cause) -> fail(field, found, sql, cause));
    return column.mayBeNull() && !field.nullable()
        ? "coalesce(%s, %s)"
            .formatted(value, fail(field, "''", sql, unused -> schema.refusalOfNull(field)))
        : value;
  }

  private String fail(Term.Field field, String value, Sql sql, UnaryOperator<String> cause) {
    return sql.fail(
        "concat_ws(chr(10), file_row_number + 1, replace(left(%s::VARCHAR, 60), chr(10), ' '), filename)"
            .formatted(value),
        report -> {
          String[] parts = report.split("\n", 3);
          throw new TableException(
              "%s, row %s, column '%s': %s"
                  .formatted(parts[2], parts[0], schema.nameInFiles(field), cause.apply(parts[1])));
        });
  }
}
