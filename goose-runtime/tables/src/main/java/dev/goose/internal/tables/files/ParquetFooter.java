package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Database;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.tables.TableException;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file's columns, their types (as DuckDB names them, where that says enough), and which
 * of them may hold a null.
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

  private ParquetFooter() {}

  static Map<Path, ParquetFooter> of(List<Path> files) {
    Map<Path, ParquetFooter> footers = new HashMap<>();
    List<Version> unknown = new ArrayList<>();
    Instant settled = Instant.now().minus(SETTLING);
    for (Path file : files) {
      Version version = versionOf(file);
      if (footers.computeIfAbsent(file, unused -> RECENT.get(version)) == null) {
        unknown.add(version);
      }
    }
    if (!unknown.isEmpty()) {
      footers.putAll(read(unknown.stream().map(Version::file).toList()));
    }
    for (Version version : unknown) {
      if (version.modified().toInstant().isBefore(settled)) {
        RECENT.put(version, footers.get(version.file()));
      }
    }
    return footers;
  }

  private static Version versionOf(Path file) {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      // A copy may set the time of modification, but not that of the change.
      boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
      FileTime changed =
          unix ? (FileTime) Files.getAttribute(file, "unix:ctime") : now.lastModifiedTime();
      return new Version(file, now.fileKey(), now.size(), changed);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static Map<Path, ParquetFooter> read(List<Path> files) {
    Map<Path, ParquetFooter> footers = new HashMap<>();
    Function<String, ParquetFooter> named =
        name -> footers.computeIfAbsent(Path.of(name), unused -> new ParquetFooter());
    Sql sql = new Sql();
    String names = sql.bind(FileSet.literally(files));
    try {
      Database.execute(
          "SELECT name, duckdb_type, num_children, file_name, type, precision, repetition_type FROM parquet_schema("
              + names
              + ")",
          sql,
          row -> named.apply(row.getString(4)).element(row));
      Database.execute(
          "SELECT DISTINCT path_in_schema, file_name FROM parquet_metadata("
              + names
              + ") WHERE stats_null_count IS DISTINCT FROM 0",
          sql,
          row -> named.apply(row.getString(2)).withNulls.add(row.getString(1)));
      return footers;
    } catch (SQLException e) {
      if (files.size() > 1 && !Thread.currentThread().isInterrupted()) {
        files.forEach(file -> read(List.of(file))); // To name the one at fault.
      }
      throw unreadable(files.get(0), e);
    }
  }

  static TableException unreadable(Path file, Exception e) {
    return new TableException(file + ": cannot read it as Parquet: " + Database.cause(e), e);
  }

  private static String typeOf(ResultSet column) throws SQLException {
    String type = column.getString(2);
    long digits = column.getLong(6);
    if (column.getLong(3) > 0 || "REPEATED".equals(column.getString(7))) {
      return "nested values";
    } else if (digits > ColumnType.DECIMAL_DIGITS) {
      // DuckDB would read them as doubles, and so with other digits.
      return "decimals of %d digits, where %d can be read exactly"
          .formatted(digits, ColumnType.DECIMAL_DIGITS);
    }
    return "INT96".equals(column.getString(5)) ? "INT96" : String.valueOf(type);
  }

  private void element(ResultSet row) throws SQLException {
    long children = row.getLong(3);
    if (nested == 0) {
      names.add(row.getString(1));
      types.add(typeOf(row));
      nested = children;
    } else {
      nested = nested < 0 ? 0 : nested + children - 1;
    }
  }
}
