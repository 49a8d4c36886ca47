package dev.goose.tables;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file's columns, their types as DuckDB names them, and which of them may hold a null.
 */
final class ParquetFooter {
  private static final int MOST_REMEMBERED = 1000;

  /** Counting nulls takes a tenth as long as a narrow scan, so it is done once for a file. */
  private static final Map<Version, ParquetFooter> RECENT =
      Collections.synchronizedMap(
          new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Version, ParquetFooter> eldest) {
              return size() > MOST_REMEMBERED;
            }
          });

  /** A file system's clock may be too coarse to tell two writes apart, if they are this close. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private record Version(Path file, @Nullable Object inode, long size, FileTime modified) {}

  final List<String> names = new ArrayList<>();
  final List<String> types = new ArrayList<>();
  final Set<String> withNulls = new HashSet<>();

  /** How many of the schema's next elements are inside a column, or -1 before its root. */
  private long nested = -1;

  private ParquetFooter(Path file) throws SQLException {
    Sql sql = new Sql();
    String name = sql.bind(FileSet.literally(List.of(file)));
    Database.execute(
        "SELECT name, duckdb_type, num_children FROM parquet_schema(" + name + ")",
        sql,
        this::element);
    Database.execute(
        "SELECT path_in_schema FROM parquet_metadata("
            + name
            + ") WHERE stats_null_count IS DISTINCT FROM 0",
        sql,
        row -> withNulls.add(row.getString(1)));
  }

  static ParquetFooter of(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      Version version = new Version(file, now.fileKey(), now.size(), now.lastModifiedTime());
      ParquetFooter footer = RECENT.get(version);
      if (footer == null) {
        boolean settled = version.modified().toInstant().plus(SETTLING).isBefore(Instant.now());
        footer = new ParquetFooter(file);
        if (settled) {
          RECENT.put(version, footer);
        }
      }
      return footer;
    } catch (IOException | SQLException e) {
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
