package dev.goose.internal.tables.files;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.csv.DecimalMark;
import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One query's reading of CSV files. It starts in the way that suits a clean file, and has the query
 * run again in a slower way when that fails, so that only an untidy file pays for being one.
 */
final class CsvReading implements Source.Reading {
  private enum Mode {
    /** DuckDB reads only the wanted columns, and stops at a row that may be blank. */
    WANTED_COLUMNS,
    /** DuckDB reads every column, to tell a blank row from a row with blanks. */
    ALL_COLUMNS,
    /** Java reads the rows, since DuckDB either refuses untidy ones or drops their extra cells. */
    JAVA
  }

  private final CsvSource source;
  private final List<Term.Field> fields;
  private final Map<Path, CsvLayout> layouts = new HashMap<>();
  private final List<Path> allFiles;
  private Mode mode = Mode.WANTED_COLUMNS;
  private boolean expectsUsualCells = true;

  /** The files that have been found to have decimal points between semicolons. */
  private final Set<Path> withDecimalPoints = new HashSet<>();

  CsvReading(CsvSource source, List<Term.Field> fields, List<Term> conditions) {
    this.source = source;
    this.fields = fields;
    allFiles =
        PartitionPruning.of(
            source.set().list(source.schema()),
            source.schema(),
            conditions,
            files -> files.stream().map(file -> layout(file).header()));
    allFiles.forEach(this::layout);
  }

  @Override
  public String select(Sql sql) {
    var runs =
        FileSet.runs(
            allFiles,
            file ->
                List.of(
                    layout(file).scan(), CsvFile.isGzip(file), withDecimalPoints.contains(file)));
    return sql.concatenation(runs, run -> select(run.getValue(), sql));
  }

  @Override
  public boolean recovers(SQLException failure) {
    if (mode == Mode.JAVA || !String.valueOf(failure.getMessage()).contains("CSV")) {
      return false;
    }
    mode = Mode.JAVA;
    return true;
  }

  private CsvLayout layout(Path file) {
    return layouts.computeIfAbsent(
        file, unused -> CsvLayout.of(file, source.schema(), source.format()));
  }

  private CsvScanner scanner(Path file) {
    return new CsvScanner(file, layout(file), source.format());
  }

  private Map<Term.Field, Integer> positions(Path file) {
    return layout(file)
        .header()
        .positions(source.schema(), Partition.columnsOf(file), layout(file).place(file));
  }

  /** Only between semicolons may a point be other than a decimal one. */
  private CsvOptions format(Path file) {
    boolean hasPoints =
        !DecimalMark.suggestsComma(layout(file).start().separator())
            || withDecimalPoints.contains(file);
    return hasPoints && !source.format().knowsDecimalMark()
        ? source.format().withDecimalPoint()
        : source.format();
  }

  private String select(List<Path> files, Sql sql) {
    CsvLayout layout = layout(files.get(0));
    Map<Term.Field, Integer> positions = positions(files.get(0));
    List<String> names =
        IntStream.range(0, layout.header().names().size())
            .mapToObj(i -> "unread" + i)
            .collect(Collectors.toCollection(ArrayList::new));
    CsvOptions format = format(files.get(0));
    boolean byJava = mode == Mode.JAVA || !layout.isRegular();
    List<Integer> wanted = new ArrayList<>();
    List<String> scanned = new ArrayList<>();
    List<String> outputs = new ArrayList<>();
    for (Term.Field field : fields) {
      Integer position = positions.get(field);
      String name = sql.scanned(source, field);
      String value = name;
      if (position == null) {
        scanned.add(Partition.column(files, source.schema(), field, sql) + " AS " + name);
      } else {
        CsvColumn cell = new CsvColumn(name, field, format, layout.isPadded());
        names.set(position, name);
        wanted.add(position);
        scanned.add(name);
        cell.cast().ifPresent(scanned::add);
        Sql.Check refusal = text -> refuse(files, position, cell, text);
        // Java's reading is too slow to repeat for the sake of a shorter statement.
        value =
            expectsUsualCells && !byJava
                ? cell.usualValue(sql, refusal, unused -> expectsUsualCells = false)
                : cell.value(sql, refusal);
      }
      outputs.add(value + " AS " + sql.alias(field.name()));
    }
    String rows;
    if (byJava) {
      rows = readByJava(files, names, wanted, sql);
    } else {
      rows = readByDuckDb(files, names, sql) + withoutBlankRows(layout, positions, names, sql);
    }
    return "%s FROM (%s FROM %s)"
        .formatted(Sql.select(outputs.stream()), Sql.select(scanned.stream()), rows);
  }

  private String readByJava(List<Path> files, List<String> names, List<Integer> wanted, Sql sql) {
    List<ColumnType> types = new ArrayList<>(Collections.nCopies(wanted.size(), ColumnType.TEXT));
    types.add(ColumnType.INT);
    Sql.Feed rows =
        sink -> {
          for (int i = 0; i < files.size(); i++) {
            Integer index = i;
            scanner(files.get(i))
                .read(
                    wanted,
                    cells ->
                        sink.add(column -> column < wanted.size() ? cells.apply(column) : index));
          }
        };
    List<String> columns =
        Stream.concat(wanted.stream().map(names::get), Stream.of(Partition.FILE_INDEX)).toList();
    return "(" + sql.values(columns, types, rows) + ")";
  }

  /** DuckDB is told all that it would otherwise work out, and perhaps differently. */
  private String readByDuckDb(List<Path> files, List<String> names, Sql sql) {
    CsvLayout layout = layout(files.get(0));
    CsvLayout.Scan scan = layout.scan();
    return "read_csv(%s, columns = {%s}, delim = %s, new_line = '%s', skip = %s, header = %s, compression = '%s',"
            .formatted(
                sql.bind(FileSet.literally(files)),
                names.stream().map(name -> name + ": 'VARCHAR'").collect(joining(", ")),
                sql.bind(String.valueOf(scan.separator())),
                scan.lineEnding().orElseThrow().replace("\r", "\\r").replace("\n", "\\n"),
                scan.skipped(),
                layout.hasHeader(),
                CsvFile.isGzip(files.get(0)) ? "gzip" : "none")
        + " auto_detect = false, hive_partitioning = false, quote = '\"', escape = '\"', allow_quoted_nulls = false)";
  }

  private String withoutBlankRows(
      CsvLayout layout, Map<Term.Field, Integer> positions, List<String> names, Sql sql) {
    if (mode == Mode.ALL_COLUMNS) {
      String meant =
          layout.takesNullRows() ? " OR list_contains([" + String.join(", ", names) + "], '')" : "";
      return " WHERE NOT " + CsvColumn.areBlank(names) + meant;
    }
    List<Term.Field> wanted = fields.stream().filter(positions::containsKey).toList();
    // A column that is never blank is enough to go by. Even a count needs some column.
    List<Integer> indicators =
        wanted.stream()
            .filter(field -> !field.nullable())
            .findFirst()
            .map(List::of)
            .orElse(wanted)
            .stream()
            .map(positions::get)
            .toList();
    if (indicators.isEmpty()) {
      indicators = List.of(positions.values().stream().findFirst().orElse(0));
    }
    return " WHERE CASE WHEN %s THEN %s ELSE true END"
        .formatted(
            indicators.stream()
                .map(names::get)
                .map(CsvColumn::mayBeBlank)
                .collect(joining(" AND ")),
            sql.fail("'" + Timings.BLANK_ROW + "'", unused -> mode = Mode.ALL_COLUMNS));
  }

  private boolean hasDecimalPoint(Path file) {
    return scanner(file)
        .hasDecimalPoint(
            positions(file).entrySet().stream()
                .filter(column -> column.getKey().type().isNumber())
                .map(Map.Entry::getValue)
                .toList());
  }

  private void refuse(List<Path> files, int position, CsvColumn cell, String text) {
    // Each file must show its own mark, since another may have been saved by another program.
    if (cell.isAmbiguous(text)
        && withDecimalPoints.addAll(files.stream().filter(this::hasDecimalPoint).toList())) {
      expectsUsualCells = true;
      return;
    }
    Optional<String> place =
        files.stream().flatMap(file -> scanner(file).locate(position, text).stream()).findFirst();
    if (place.isEmpty() && mode != Mode.JAVA) {
      mode = Mode.JAVA; // DuckDB split the row differently.
      return;
    }
    throw new TableException(
        place.orElse(files.get(0) + ", column '" + cell.field() + "'")
            + ": "
            + cell.errorMessage(text, source.schema()));
  }
}
