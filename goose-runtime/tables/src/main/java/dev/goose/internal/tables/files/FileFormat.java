package dev.goose.internal.tables.files;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.goose.internal.csv.CsvFile;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Query;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;

/** The ways to write a table. A file appears whole or not at all. */
public enum FileFormat {
  PARQUET,
  CSV,
  /** CSV in which no text can be taken for a formula, and which Excel knows to be UTF-8. */
  SPREADSHEET;

  private static final String FORMULA = "^[=+@\\t\\r-]";
  private static final Pattern OTHER_COMPRESSION = Pattern.compile("(?i)\\.(zst|zip|bz2|xz|lz4)$");

  public void write(Query query, Schema schema, Path file) {
    Path target = file.toAbsolutePath();
    Path staging = target.resolveSibling(".goose-" + UUID.randomUUID());
    if (!Files.isDirectory(Objects.requireNonNullElse(target.getParent(), target))) {
      throw new TableException(file + ": cannot write it, as its folder does not exist");
    } else if (this != PARQUET && OTHER_COMPRESSION.matcher(file.toString()).find()) {
      throw new TableException(
          file + ": CSV can be compressed only with gzip; end the name in .gz");
    }
    try {
      query.run(
          "write " + target.getFileName(),
          (from, sql) ->
              "COPY (%s%s) TO %s (FORMAT %s)"
                  .formatted(
                      Sql.select(
                          query.fields().stream()
                              .map(field -> column(field, query.fields(), schema, sql))),
                      from,
                      sql.bind(staging.toString()),
                      options(schema, file, sql)),
          row -> {});
      Files.move(staging, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new TableException(file + ": cannot write it: " + e, e);
    } finally {
      staging.toFile().delete();
    }
  }

  private String options(Schema schema, Path file, Sql sql) {
    if (this == PARQUET) {
      return "parquet";
    }
    String csv = "csv, COMPRESSION " + (CsvFile.isGzip(file) ? "gzip" : "uncompressed");
    if (this == CSV) {
      return csv + ", HEADER";
    }
    // DuckDB can put the byte order mark before the rows, but not before a header of its own.
    StringWriter top = new StringWriter().append('\uFEFF');
    CsvWriter.builder()
        .lineDelimiter(LineDelimiter.LF)
        .bufferSize(0)
        .build(top)
        .writeRecord(
            schema.fields().stream()
                .map(field -> schema.nameInFiles(field).replaceFirst(FORMULA, "'$0"))
                .toList());
    return "%s, HEADER false, PREFIX %s, SUFFIX %s"
        .formatted(csv, sql.bind(top.toString()), sql.bind("\n"));
  }

  /** A file's header is the one place where a name must be SQL, so it is quoted. */
  private String column(Term.Field field, List<Term.Field> all, Schema schema, Sql sql) {
    String value = sql.alias(field.name());
    if (this != PARQUET && field.type() == ColumnType.DECIMAL) {
      value = "rtrim(rtrim(%s, '0'), '.')".formatted(Sql.cast(value, ColumnType.TEXT));
    } else if (this != PARQUET && field.type() == ColumnType.MONTH) {
      value = "strftime(%s, '%%Y-%%m')".formatted(value);
    } else if (this == SPREADSHEET && field.type() == ColumnType.TEXT) {
      value = "regexp_replace(%s, '%s', '''\\0')".formatted(value, FORMULA);
    }
    if (this != PARQUET && marksNullRows(field, all)) {
      value =
          "CASE WHEN %s THEN '' ELSE %s END"
              .formatted(
                  all.stream()
                      .map(it -> sql.alias(it.name()) + " IS NULL")
                      .collect(joining(" AND ")),
                  Sql.cast(value, ColumnType.TEXT));
    }
    return value + " AS " + Sql.quoted(schema.nameInFiles(field));
  }

  /**
   * Returns whether a column has {@code ""} in a row of nulls, which would otherwise be blank. That
   * is read as null in any column but one of text.
   */
  private static boolean marksNullRows(Term.Field field, List<Term.Field> all) {
    return all.stream().allMatch(Term.Field::nullable)
        && field.equals(
            all.stream().filter(it -> it.type() != ColumnType.TEXT).findFirst().orElse(all.get(0)));
  }
}
