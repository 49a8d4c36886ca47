package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Source;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.query.Plan;
import dev.goose.internal.tables.query.Query;
import dev.goose.tables.TableException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the files whose folders show that a filter would drop all their rows, so that only
 * their headers are read. The filter itself decides, run on a table with a row for each file.
 */
final class PartitionPruning {
  /** No component can have this name. */
  private static final Term.Field POSITION = new Term.Field("#", ColumnType.INT, false);

  private final List<Path> files;
  private final List<Term> conditions;

  /** Each file's value, for the columns that every file has a folder for. */
  private final Map<Term.Field, List<@Nullable Object>> columns = new LinkedHashMap<>();

  private PartitionPruning(List<Path> files, Schema schema, List<Term> conditions) {
    this.files = files;
    this.conditions = conditions;
    for (String name : Term.columns(conditions)) {
      Term.Field field = schema.field(name);
      valuesOf(field, schema.nameInFiles(field)).ifPresent(values -> columns.put(field, values));
    }
  }

  /**
   * Returns the files that may have rows which meet some conditions, and at least one.
   *
   * @param headers reads the headers of some files, or throws
   */
  static List<Path> of(
      List<Path> files,
      Schema schema,
      List<Term> conditions,
      Function<List<Path>, Stream<Header>> headers) {
    if (files.size() == 1) {
      return files;
    }
    PartitionPruning pruning = new PartitionPruning(files, schema, conditions);
    List<Path> kept = pruning.kept();
    if (kept.size() == files.size()) {
      return files;
    }
    // Where any file holds a column itself, its values count and the folders prove nothing.
    boolean held = false;
    for (Header header : readable(files, headers)) {
      held |= pruning.columns.keySet().retainAll(header.missing(schema));
    }
    return held ? pruning.kept() : kept;
  }

  /** A file that cannot be read has no rows to lose. The scan reports it, if it is kept. */
  private static Set<Header> readable(
      List<Path> files, Function<List<Path>, Stream<Header>> headers) {
    Set<Header> found = new HashSet<>();
    try {
      headers.apply(files).forEach(found::add);
    } catch (TableException e) {
      if (files.size() > 1) {
        found.addAll(readable(files.subList(0, files.size() / 2), headers));
        found.addAll(readable(files.subList(files.size() / 2, files.size()), headers));
      }
    }
    return found;
  }

  private Optional<List<@Nullable Object>> valuesOf(Term.Field field, String name) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Path file : files) {
      Optional<Partition> partition = Partition.of(file, name);
      if (partition.isEmpty()) {
        return Optional.empty();
      }
      try {
        values.add(partition.get().value(field.type()));
      } catch (TableException e) {
        return Optional.empty(); // The scan reports it, if it needs the folder's value.
      }
    }
    return Optional.of(values);
  }

  private List<Path> kept() {
    List<Term.Field> fields = new ArrayList<>(columns.keySet());
    List<Term> decidable =
        conditions.stream()
            .filter(term -> Term.columns(fields).containsAll(Term.columns(List.of(term))))
            .toList();
    if (fields.isEmpty() || decidable.isEmpty()) {
      return files;
    }
    fields.add(POSITION);
    List<Integer> positions = new ArrayList<>();
    new Query(new Plan.Filter(new Plan.Scan(new Folders(), fields), decidable), List.of(POSITION))
        .read(row -> positions.add(row.getInt(1)));
    return positions.isEmpty()
        ? files.subList(0, 1)
        : positions.stream().sorted().map(files::get).toList();
  }

  /** A row for each file, with its position and its folders' values. */
  private final class Folders implements Source {
    @Override
    public Reading open(List<Term.Field> fields, List<Term> conditions) {
      return sql ->
          sql.values(
              fields.stream().map(field -> sql.alias(field.name())).toList(),
              fields.stream().map(Term.Field::type).toList(),
              sink -> {
                for (int i = 0; i < files.size(); i++) {
                  int file = i;
                  sink.add(column -> value(fields.get(column), file));
                }
              });
    }

    private @Nullable Object value(Term.Field field, int file) {
      return field.equals(POSITION) ? file : Objects.requireNonNull(columns.get(field)).get(file);
    }

    @Override
    public String toString() {
      return "the names of partitions";
    }
  }
}
