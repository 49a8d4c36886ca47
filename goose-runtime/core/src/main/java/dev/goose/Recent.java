package dev.goose;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers the few values that were last asked for. Thread-safe. */
final class Recent<K, V> {
  private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final int most;

  Recent(int most) {
    this.most = most;
  }

  synchronized V get(K key, Function<K, V> make) {
    V value = values.computeIfAbsent(key, make);
    if (values.size() > most) {
      values.remove(values.keySet().iterator().next());
    }
    return value;
  }
}
