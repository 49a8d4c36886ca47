package dev.goose.internal.program;

import dev.goose.annotations.DataFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of an axis: distinct, in the collection's order, and quick to find. */
public final class Keys {
  private static final ClassValue<Boolean> HAS_VALUE_EQUALITY =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            // There is only ever one instance of each class and currency.
            return type == Class.class
                || type == Currency.class
                || type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
          } catch (NoSuchMethodException e) {
            throw new LinkageError("Every class has equals", e);
          }
        }
      };

  private final @Nullable Object[] keys;
  // A hash table of positions plus one: each bucket's latest, and for each key the one before it.
  // A HashMap would take six times the room, which counts in a fan-out of a million keys.
  private final int[] buckets;
  private final int[] collisions;

  private final boolean arbitrary;

  private Keys(String name, Collection<?> collection, boolean arbitrary) {
    this.arbitrary = arbitrary;
    keys = collection.toArray();
    buckets = new int[2 * Integer.highestOneBit(Math.max(1, keys.length))];
    collisions = new int[keys.length];
    Class<?> checked = String.class;
    for (int i = 0; i < keys.length; i++) {
      Object key = keys[i];
      if (key != null && key.getClass() != checked) {
        checked = key.getClass();
        checkEquality(name, checked);
      }
      int bucket = bucketOf(key);
      if (positionIn(bucket, key) >= 0) {
        throw new IllegalArgumentException(
            "'%s' repeats the key '%s', but keys must be distinct".formatted(name, key));
      }
      collisions[i] = buckets[bucket];
      buckets[bucket] = i + 1;
    }
  }

  /**
   * Returns a collection's elements or a map's keys.
   *
   * @param arbitrary whether the order may differ in another JVM, which only the cache asks
   * @throws IllegalArgumentException naming the source and the fault, if they cannot be keys
   */
  public static Keys of(String name, @Nullable Object source, boolean arbitrary) {
    if (source instanceof Collection<?> collection) {
      return new Keys(name, collection, arbitrary);
    } else if (source instanceof Map<?, ?> map) {
      return new Keys(name, map.keySet(), arbitrary);
    }
    String found = source == null ? "null" : "a " + source.getClass().getName();
    throw new IllegalArgumentException(
        "'%s' is %s, but a fan-out needs a collection or a map".formatted(name, found));
  }

  /** Returns whether their order is one that chance gave a set. */
  public boolean isArbitrary() {
    return arbitrary;
  }

  /** Returns how many keys there are. */
  public int size() {
    return keys.length;
  }

  /** Returns the key at a position. */
  public @Nullable Object get(int position) {
    return keys[position];
  }

  /** Returns the keys in a list of their own. */
  @SuppressWarnings("NullAway") // As everywhere, a list of keys may hold null.
  public List<Object> asList() {
    return new ArrayList<>(Arrays.asList(keys));
  }

  /** Returns the keys whose positions pass a test. */
  public Keys where(IntPredicate kept) {
    return new Keys(
        "keys", IntStream.range(0, size()).filter(kept).mapToObj(this::get).toList(), arbitrary);
  }

  /** Returns a key's position, or -1 if it is not one of these. */
  public int positionOf(@Nullable Object key) {
    return positionIn(bucketOf(key), key);
  }

  private int positionIn(int bucket, @Nullable Object key) {
    int position = buckets[bucket] - 1;
    while (position >= 0 && !Objects.equals(key, keys[position])) {
      position = collisions[position] - 1;
    }
    return position;
  }

  private int bucketOf(@Nullable Object key) {
    int hash = Objects.hashCode(key);
    return (hash ^ (hash >>> 16)) & (buckets.length - 1);
  }

  /** A key is copied to other workers and compared with earlier runs', where identity is lost. */
  private static void checkEquality(String name, Class<?> type) {
    if (!HAS_VALUE_EQUALITY.get(type)) {
      throw new IllegalArgumentException(
          "'%s' holds a %s, which has no equals, but keys need value equality. Use records, or fan out over a Map of them."
              .formatted(
                  name, DataFile.class.isAssignableFrom(type) ? "DataFile" : type.getTypeName()));
    }
  }
}
