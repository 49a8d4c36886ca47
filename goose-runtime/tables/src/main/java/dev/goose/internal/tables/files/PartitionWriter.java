package dev.goose.internal.tables.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.internal.storage.Folders;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.query.Query;
import dev.goose.internal.tables.query.StoredRows;
import dev.goose.tables.TableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table as Hive partitions of Parquet. DuckDB's own way mixes up each partition's rows, so
 * the table is stored in the order of its keys, and each run of rows is written by itself.
 */
public final class PartitionWriter {
  private static final String FILE = "part-0.parquet";
  private static final String EMPTY = "no-rows.parquet";
  private static final Term.Field ROWS = new Term.Field("#rows", ColumnType.LONG, false);

  private static final Term COUNT = Term.Call.of(Operator.COUNT_ROWS, ColumnType.LONG, List.of());

  private record Run(Path folder, long rows) {}

  private final Plan plan;
  private final Schema schema;
  private final List<Term.Field> keys;
  private final List<Term.Field> others;

  public PartitionWriter(Plan plan, Schema schema, List<Term.Field> keys) {
    this.plan = plan;
    this.schema = schema;
    this.keys = keys;
    others = schema.fields().stream().filter(field -> !keys.contains(field)).toList();
    if (others.isEmpty()) {
      throw new IllegalArgumentException(
          "Every column of " + schema + " is a partition's, which leaves none for the files");
    }
    for (Term.Field key : keys) {
      if (key.type().isFloating()) {
        throw new IllegalArgumentException(
            "'%s' is a %s, which cannot name a folder exactly. Partition by a whole number or a decimal."
                .formatted(key, key.type()));
      }
    }
  }

  public void write(Path folder) {
    try {
      Path target =
          Files.exists(folder) ? folder.toRealPath() : folder.toAbsolutePath().normalize();
      if (!Files.isDirectory(Objects.requireNonNullElse(target.getParent(), target))) {
        throw new TableException(folder + ": cannot write it, as its folder does not exist");
      }
      checkReplaceable(target);
      Path staging = Files.createDirectory(target.resolveSibling(".goose-" + UUID.randomUUID()));
      try {
        fill(staging);
        replace(target, staging);
      } finally {
        Folders.delete(staging);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new TableException(folder + ": cannot write it: " + e, e);
    }
  }

  private void fill(Path staging) throws IOException {

    Plan sorted = new Plan.Sort(plan, keys.stream().map(key -> new SortKey(key, false)).toList());
    try (StoredRows stored =
        new StoredRows(new Query(sorted, schema.fields()), schema.toString())) {
      long from = 0;
      for (Run run : runs(stored, staging)) {
        Files.createDirectories(run.folder);
        if (!run.folder
            .toRealPath()
            .toString()
            .endsWith(staging.relativize(run.folder).toString())) {
          throw new TableException(
              "This file system takes the partition %s for another, which differs only in case"
                  .formatted(staging.relativize(run.folder)));
        }
        Query rows = new Query(stored.scan(from, from + run.rows), others);
        FileFormat.PARQUET.write(rows, schema, run.folder.resolve(FILE));
        from += run.rows;
      }
      if (from == 0) {
        // So that it reads back as a table with no rows, and not as a missing one.
        FileFormat.PARQUET.write(
            new Query(stored.scan(), schema.fields()), schema, staging.resolve(EMPTY));
      }
    }
  }

  private List<Run> runs(StoredRows stored, Path staging) {
    List<Term.Field> fields = Stream.concat(keys.stream(), Stream.of(ROWS)).toList();
    List<Run> runs = new ArrayList<>();
    new Query(new Plan.Group(stored.scan(), keys, Map.of(ROWS.name(), COUNT)), fields)
        .fetch(
            row -> {
              Path folder = staging;
              for (int i = 0; i < keys.size(); i++) {
                folder = folder.resolve(nameOf(keys.get(i), row[i]));
              }
              runs.add(new Run(folder, (Long) Objects.requireNonNull(row[keys.size()])));
            });
    return runs;
  }

  private String nameOf(Term.Field key, @Nullable Object value) {
    if (Partition.NULL.equals(value)) {
      throw new TableException(
          "'%s' holds the text %s, which in a folder's name means null".formatted(key, value));
    }
    String text =
        value == null
            ? Partition.NULL
            : value instanceof YearMonth ? value.toString() : key.type().format(value);
    // A name that starts with a dot would be hidden.
    return escaped(schema.nameInFiles(key)).replaceFirst("^\\.", "%2E") + "=" + escaped(text);
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  /** Only a table of partitions is replaced, so that a slip in a path deletes nobody's files. */
  private static void checkReplaceable(Path target) throws IOException {
    if (!Files.exists(target)) {
      return;
    }
    try (Stream<Path> all = Files.walk(target)) {
      Optional<Path> other = all.filter(path -> !isOfTable(path, target)).findFirst();
      if (other.isPresent()) {
        throw new TableException(
            "%s: cannot replace it, as %s is no part of a partitioned table. Name a new folder."
                .formatted(target, other.get()));
      }
    }
  }

  private static boolean isOfTable(Path path, Path root) {
    String name = String.valueOf(path.getFileName());
    if (Files.isDirectory(path)) {
      return path.equals(root) || Partition.isNamed(name);
    }
    return !path.equals(root)
        && (name.matches("_SUCCESS|_(common_)?metadata|\\..*\\.crc|\\.DS_Store")
            || name.equals(EMPTY)
            || (name.endsWith(".parquet") && !root.equals(path.getParent())));
  }

  private static void replace(Path target, Path staging) throws IOException {
    Path old = staging.resolveSibling(staging.getFileName() + "-old");
    boolean exists = Files.exists(target);
    if (exists) {
      Files.move(target, old, StandardCopyOption.ATOMIC_MOVE);
    }
    try {
      Files.move(staging, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (exists) {
        Files.move(old, target, StandardCopyOption.ATOMIC_MOVE);
      }
      throw e;
    }
    Folders.delete(old);
  }
}
