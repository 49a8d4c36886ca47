package dev.goose.internal.store;

import dev.goose.annotations.internal.LazyOutcomes;
import dev.goose.internal.program.Keys;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.LoadedOnDemand;
import java.io.Serializable;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An unmodifiable map in key order, which shares its axis's index instead of hashing again. */
final class KeyedMap extends AbstractMap<@Nullable Object, @Nullable Object>
    implements Serializable, IterationOrder.Known, LazyOutcomes, LoadedOnDemand.Holder {
  private static final long serialVersionUID = 1;

  private final transient Keys keys;
  private final transient List<@Nullable Object> values;

  KeyedMap(Keys keys, List<@Nullable Object> values) {
    this.keys = keys;
    this.values = values;
  }

  @Override
  public boolean loadsOnDemand() {
    return values instanceof LoadedOnDemand;
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return keys.positionOf(key) >= 0;
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    int position = keys.positionOf(key);
    return position < 0 ? null : values.get(position);
  }

  @Override
  public Set<@Nullable Object> keySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<@Nullable Object> iterator() {
        return IntStream.range(0, size()).<@Nullable Object>mapToObj(keys::get).iterator();
      }

      @Override
      public boolean contains(@Nullable Object key) {
        return containsKey(key);
      }

      @Override
      public int size() {
        return keys.size();
      }
    };
  }

  @Override
  public Collection<@Nullable Object> values() {
    return values;
  }

  @Override
  public Set<Entry<@Nullable Object, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<@Nullable Object, @Nullable Object>> iterator() {
        return IntStream.range(0, size()).mapToObj(KeyedMap.this::entry).iterator();
      }

      @Override
      public int size() {
        return keys.size();
      }
    };
  }

  @Override
  public boolean isArbitrary() {
    return keys.isArbitrary();
  }

  @Override
  public Optional<Map<?, ?>> lazySuccesses() {
    return values instanceof CellLoader.Cells cells && cells.hasOutcomes()
        ? Optional.of(cells.successes(keys))
        : Optional.empty();
  }

  /** Java's own serialisation gets an ordinary map. */
  private Object writeReplace() {
    return Collections.unmodifiableMap(new LinkedHashMap<>(this));
  }

  private Entry<@Nullable Object, @Nullable Object> entry(int position) {
    return loadsOnDemand()
        ? new LazyEntry(keys.get(position), values, position)
        : new SimpleImmutableEntry<>(keys.get(position), values.get(position));
  }

  /** An entry that can be kept or sorted without keeping its value on the heap. */
  private record LazyEntry(@Nullable Object getKey, List<@Nullable Object> values, int position)
      implements Entry<@Nullable Object, @Nullable Object> {
    @Override
    public @Nullable Object getValue() {
      return values.get(position);
    }

    @Override
    public @Nullable Object setValue(@Nullable Object value) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return new SimpleImmutableEntry<>(this).equals(other);
    }

    @Override
    public int hashCode() {
      return new SimpleImmutableEntry<>(this).hashCode();
    }

    @Override
    public String toString() {
      return getKey + "=" + getValue();
    }
  }
}
