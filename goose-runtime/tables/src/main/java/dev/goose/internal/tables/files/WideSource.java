package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.UnpivotColumns;
import dev.goose.tables.TableException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Files that are unpivoted as they are read, so that no record need list their columns, and each
 * file may have its own.
 *
 * @param headers finds the headers of files, given some of the columns that they have
 * @param fillers finds the columns that hold none of the data
 * @param sources reads a file as some columns
 */
public record WideSource(
    FileSet set,
    UnpivotColumns unpivoting,
    BiFunction<List<Path>, Schema, Stream<Header>> headers,
    Fillers fillers,
    BiFunction<Path, Schema, Source> sources)
    implements Source {
  /** Tells the columns that a program adds of its own accord from those that are unpivoted. */
  interface Fillers {
    boolean include(Path file, Schema copied, String name, int position);
  }

  private record Part(Reading reading, Map<String, Term.Field> cells) {}

  public static WideSource csv(Path path, CsvOptions format, UnpivotColumns unpivoting) {
    return new WideSource(
        new FileSet(path, "csv"),
        unpivoting,
        (files, schema) -> files.stream().map(file -> CsvLayout.of(file, schema, format).header()),
        (file, schema, name, position) ->
            name.isBlank()
                && new CsvScanner(file, CsvLayout.of(file, schema, format), format)
                    .isBlank(position),
        (file, schema) -> new CsvSource(new FileSet(file, "csv"), schema, format));
  }

  public static WideSource parquet(Path path, UnpivotColumns unpivoting) {
    return new WideSource(
        new FileSet(path, "parquet"),
        unpivoting,
        (files, schema) -> ParquetSource.headers(files),
        (file, schema, name, position) -> PandasColumns.isUnnamedIndex(name),
        (file, schema) -> new ParquetSource(new FileSet(file, "parquet"), schema));
  }

  @Override
  public Optional<InputFiles> files() {
    return Optional.of(set);
  }

  @Override
  public Reading open(List<Term.Field> fields, List<Term> conditions) {
    List<Term.Field> copied = unpivoting.copied().stream().filter(fields::contains).toList();
    Set<String> carried = Term.columns(copied);
    Schema schema = unpivoting.narrow().withColumns(copiedColumns());
    List<Term> onCopied =
        conditions.stream().filter(it -> carried.containsAll(Term.columns(List.of(it)))).toList();
    List<Path> files =
        PartitionPruning.of(
            set.list(schema), schema, onCopied, some -> headers.apply(some, schema));
    List<Part> parts = files.stream().map(file -> open(file, copied)).toList();
    return new Reading() {
      @Override
      public String select(Sql sql) {
        return sql.concatenation(
            parts,
            part ->
                unpivoting.select(
                    sql, " FROM (" + part.reading.select(sql) + ")", part.cells, carried));
      }

      @Override
      public boolean recovers(SQLException failure) {
        return Reading.anyRecovers(parts.stream().map(Part::reading).toList(), failure);
      }
    };
  }

  /** Every cell is read, whichever columns are wanted. */
  @Override
  public int effort(int columns) {
    return 1;
  }

  @Override
  public String toString() {
    return set + " unpivoted";
  }

  /** Returns the components that are copied, with their names in the files. */
  private Map<Term.Field, String> copiedColumns() {
    Map<Term.Field, String> columns = new LinkedHashMap<>();
    unpivoting.copied().forEach(it -> columns.put(it, unpivoting.narrow().nameInFiles(it)));
    return columns;
  }

  private Part open(Path file, List<Term.Field> wanted) {
    Schema narrow = unpivoting.narrow();
    Map<Term.Field, String> columns = copiedColumns();
    Schema copied = narrow.withColumns(columns);
    Header header = headers.apply(List.of(file), copied).findFirst().orElseThrow();
    var taken =
        Set.copyOf(header.positions(copied, Partition.columnsOf(file), file.toString()).values());
    Map<String, Term.Field> cells = new LinkedHashMap<>();
    for (int i = 0; i < header.names().size(); i++) {
      String name = header.names().get(i);
      if (taken.contains(i) || fillers.include(file, copied, name, i)) {
        continue;
      } else if (name.isBlank()) {
        throw new TableException(
            "%s: column %d has no name to give its rows. Name it, or copy it to a component of %s that has @ColumnName(\"\")."
                .formatted(file, i + 1, narrow));
      }
      // In quotes, so that no component has the same name.
      Term.Field cell = new Term.Field('"' + name + '"', unpivoting.value().type(), true);
      if (cells.put(name.strip(), cell) != null) {
        throw new TableException(
            "%s: two columns are named '%s'. Rename one.".formatted(file, name));
      }
      columns.put(cell, name);
    }
    if (cells.isEmpty()) {
      throw new TableException(file + ": there is no column to unpivot, only " + header.names());
    }
    List<Term.Field> read = new ArrayList<>(wanted);
    read.addAll(cells.values());
    return new Part(sources.apply(file, narrow.withColumns(columns)).open(read, List.of()), cells);
  }
}
