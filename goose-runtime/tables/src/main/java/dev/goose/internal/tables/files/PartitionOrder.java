package dev.goose.internal.tables.files;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.tables.TableException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Orders files by their paths, but partitions by their values, so that {@code month=2} comes before
 * {@code month=10}. Values that are not of their column's type follow the rest, and null is last.
 */
final class PartitionOrder implements Comparator<Path> {
  private enum Rank {
    TYPED,
    MISTYPED,
    NULL
  }

  private record Place(Rank rank, @Nullable Comparable<Object> value) {}

  private static final Comparator<Place> PLACES =
      Comparator.comparing(Place::rank)
          .thenComparing(Place::value, Comparator.nullsLast(Comparator.naturalOrder()));

  private final Map<String, ColumnType> types = new HashMap<>();
  private final Map<String, Place> places = new HashMap<>();

  PartitionOrder(Schema schema) {
    schema.fields().forEach(it -> types.put(Header.plain(schema.nameInFiles(it)), it.type()));
  }

  @Override
  public int compare(Path one, Path other) {
    for (int i = 0; i < Math.min(one.getNameCount(), other.getNameCount()); i++) {
      String name = one.getName(i).toString();
      String otherName = other.getName(i).toString();
      if (!name.equals(otherName)) {
        boolean ofOneColumn =
            Partition.isNamed(name) && name.regionMatches(0, otherName, 0, name.indexOf('=') + 1);
        int order = ofOneColumn ? PLACES.compare(placeOf(name), placeOf(otherName)) : 0;
        return order == 0 ? one.compareTo(other) : order;
      }
    }
    return one.compareTo(other);
  }

  private Place placeOf(String folder) {
    return places.computeIfAbsent(folder, this::parse);
  }

  /** A column that the record leaves out is taken for a number, where it can be. */
  @SuppressWarnings("unchecked") // Only the values of one column are compared.
  private Place parse(String folder) {
    Partition partition = Partition.named(Path.of(folder));
    ColumnType type = types.getOrDefault(Header.plain(partition.column()), ColumnType.DECIMAL);
    try {
      Object value = partition.value(type);
      return new Place(value == null ? Rank.NULL : Rank.TYPED, (Comparable<Object>) value);
    } catch (TableException e) {
      return new Place(Rank.MISTYPED, null);
    }
  }
}
