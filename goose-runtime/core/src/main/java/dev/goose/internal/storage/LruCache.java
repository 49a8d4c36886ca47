package dev.goose.internal.storage;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Remembers the few values that were last asked for. Thread-safe. */
public final class LruCache<K, V> {
  private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final int most;
  private final ToIntFunction<V> weight;
  private final Consumer<V> forgotten;
  private long total;

  /** Keeps this many. */
  public LruCache(int most) {
    this(most, value -> 1, value -> {});
  }

  /** Keeps as many as weigh no more than a total, and always the latest; and passes on the rest. */
  public LruCache(int most, ToIntFunction<V> weight, Consumer<V> forgotten) {
    this.most = most;
    this.weight = weight;
    this.forgotten = forgotten;
  }

  /** Returns a key's value, if it is remembered. */
  public synchronized @Nullable V find(K key) {
    return values.get(key);
  }

  /** Forgets a key's value. */
  public synchronized void forget(K key) {
    V old = values.remove(key);
    if (old != null) {
      total -= weight.applyAsInt(old);
      forgotten.accept(old);
    }
  }

  /** Forgets the values of some keys. */
  public synchronized void forgetIf(Predicate<K> which) {
    values.keySet().stream().filter(which).toList().forEach(this::forget);
  }

  /** Returns a key's value, making it if it is not remembered. */
  public synchronized V get(K key, Function<K, V> make) {
    V value = values.get(key);
    if (value == null) {
      value = make.apply(key);
      values.put(key, value);
      total += weight.applyAsInt(value);
      for (Iterator<V> oldest = values.values().iterator();
          total > most && values.size() > 1;
          oldest.remove()) {
        V old = oldest.next();
        total -= weight.applyAsInt(old);
        forgotten.accept(old);
      }
    }
    return value;
  }
}
