package dev.goose.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.UUID;

/** The ways to write a table. A file appears whole or not at all. */
enum FileFormat {
  PARQUET,
  CSV,
  /** CSV in which no text can be taken for a formula. */
  SPREADSHEET;

  void write(Query query, Path file) {
    Path target = file.toAbsolutePath();
    Path draft = target.resolveSibling(".goose-" + UUID.randomUUID());
    if (!Files.isDirectory(Objects.requireNonNullElse(target.getParent(), target))) {
      throw new TableException(file + ": cannot write it, as its folder does not exist");
    }
    try {
      query.run(
          "write " + target.getFileName(),
          (from, sql) ->
              "COPY (%s%s) TO %s (FORMAT %s)"
                  .formatted(
                      Sql.select(query.fields().stream().map(field -> column(field, sql))),
                      from,
                      sql.bind(draft.toString()),
                      this == PARQUET ? "parquet" : "csv, HEADER"),
          row -> {});
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new TableException(file + ": cannot write it: " + e, e);
    } finally {
      draft.toFile().delete();
    }
  }

  /** A file's header is the one place where a name must be SQL. A Java name has no quotes in it. */
  private String column(Term.Field field, Sql sql) {
    String value = sql.alias(field.name());
    if (this != PARQUET && field.type() == ColumnType.DECIMAL) {
      value = "rtrim(rtrim(%s, '0'), '.')".formatted(Sql.cast(value, ColumnType.TEXT));
    } else if (this == SPREADSHEET && field.type() == ColumnType.TEXT) {
      value = "regexp_replace(%s, '^[=+@\\t\\r-]', '''\\0')".formatted(value);
    }
    return value + " AS \"" + field.name().replace("\"", "\"\"") + '"';
  }
}
