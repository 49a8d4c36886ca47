package dev.goose.internal.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.internal.storage.LruCache;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.ValueDigest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives a set or map whose order is left to chance the order that the same keys had when the cache
 * first met them. Keys ignore such an order, so without this a task that runs now could disagree
 * with a hit from another JVM on which element comes first. Thread-safe.
 */
public final class FirstOrders {
  private final CacheStore store;
  private final LruCache<String, List<String>> known = new LruCache<>(1_000);

  public FirstOrders(CacheStore store) {
    this.store = store;
  }

  /** Returns a value, or an equal one with the same elements in their first order. */
  public @Nullable Object apply(@Nullable Object value) throws IOException {
    if (value == null || !IterationOrder.canReorder(value) || !IterationOrder.isArbitrary(value)) {
      return value;
    }
    Collection<?> keys = IterationOrder.keysOf(value);
    Map<String, @Nullable Object> byDigest = new LinkedHashMap<>();
    keys.forEach(key -> byDigest.put(new ValueDigest(Hasher.checksum()).of(key), key));
    if (keys.size() < 2 || byDigest.size() < keys.size()) {
      return value; // Keys that look alike are alike in any order.
    }
    List<String> now = List.copyOf(byDigest.keySet());
    List<String> first = firstOrder(now);
    return first.equals(now) || !byDigest.keySet().equals(Set.copyOf(first))
        ? value
        : IterationOrder.reordered(value, first.stream().map(byDigest::get).toList());
  }

  private List<String> firstOrder(List<String> now) throws IOException {
    String name = Hasher.of(now.stream().sorted().toArray(String[]::new));
    List<String> remembered = known.find(name);
    if (remembered != null) {
      return remembered;
    }
    Path file = store.firstOrder(name);
    if (Files.notExists(file)) {
      store.write(file, out -> out.write(String.join("\n", now).getBytes(ISO_8859_1)));
    }
    List<String> first = new String(Files.readAllBytes(file), ISO_8859_1).lines().toList();
    return known.get(name, unused -> first);
  }
}
