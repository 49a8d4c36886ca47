package dev.goose.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The sets and maps of a value that has just been read. Each has the slots that it was written
 * with, which are wrong if a key hashes by identity; and the JDK shuffles those of {@code Set.of}
 * anew in each JVM. This makes every one find its keys again, in the order that it had.
 */
final class HashTables {
  private static final List<Class<?>> REFILLABLE =
      List.of(
          LinkedHashMap.class,
          HashMap.class,
          ConcurrentHashMap.class,
          Hashtable.class,
          IdentityHashMap.class);

  /** A set or map of {@code Set.of} or {@code Map.of}, with its keys as the writer saw them. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Shuffled(Object container, Object[] order) {}

  private final List<Object> tables = new ArrayList<>();
  private final List<Shuffled> shuffled = new ArrayList<>();
  private final List<Object> newEntries = new ArrayList<>();
  private final IdentityHashMap<Object, Object> replacements = new IdentityHashMap<>(0);

  /** Returns whether the objects of a class may have a hash table of their own. */
  static boolean looksUpKeys(Class<?> type) {
    return refillableBase(type) != null
        || (!ClassShape.isJdk(type)
            && (Map.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type)));
  }

  void add(Object table) {
    tables.add(table);
  }

  void addShuffled(Object container, Object[] order) {
    shuffled.add(new Shuffled(container, order));
  }

  /** Returns the arrays of keys, in which a constant must replace its copy as anywhere else. */
  List<Object> orders() {
    return shuffled.stream().<Object>map(Shuffled::order).toList();
  }

  /**
   * Mends the JDK's tables, and returns what is to stand for those that could not keep their order.
   */
  IdentityHashMap<Object, Object> repair(List<Object> all) {
    for (Object table : tables) {
      Class<?> base = refillableBase(table.getClass());
      if (base != null) {
        repair(table, base);
      }
    }
    shuffled.forEach(this::repair);
    if (!replacements.isEmpty()) {
      all.forEach(this::replaceIfView);
    }
    return replacements;
  }

  /**
   * Returns the entries and slots that mending made, which may hold tables that are to be replaced.
   */
  List<Object> newEntries() {
    return newEntries;
  }

  /** Refuses a library's table that has lost its keys, since there is no general way to mend it. */
  void verifyOthers() {
    for (Object table : tables) {
      if (refillableBase(table.getClass()) == null
          && IterationOrder.keysOf(table).stream()
              .anyMatch(key -> key != null && IterationOrder.hashesByIdentity(key))
          && !findsItsKeys(table)) {
        throw new CodecException(
            "a copy of a %s cannot find keys that hash by identity, as enums do; use one of the JDK's"
                .formatted(table.getClass().getName()));
      }
    }
  }

  @SuppressWarnings("unchecked") // Only its own entries are put back.
  private void repair(Object table, Class<?> base) {
    // A subclass may override anything, so this works on a plain twin that shares its slots.
    Map<Object, Object> plain = (Map<Object, Object>) table;
    if (table.getClass() != base) {
      plain = (Map<Object, Object>) PrivateAccess.allocate(base);
      ClassLayout.of(base).copy(table, plain);
    }
    if (findsItsKeys(plain)) {
      return;
    }
    List<Map.Entry<Object, Object>> entries = new ArrayList<>(plain.size());
    plain.forEach((key, value) -> entries.add(new AbstractMap.SimpleEntry<>(key, value)));
    plain.clear();
    for (Map.Entry<Object, Object> entry : entries) {
      plain.put(entry.getKey(), entry.getValue());
    }
    if (plain instanceof HashMap || plain instanceof Hashtable) {
      newEntries.addAll(plain.entrySet());
    }
    ClassLayout.of(base).copy(plain, table);
    if (table.getClass() == HashMap.class) {
      replace(table, entries.stream().map(Map.Entry::getKey).toList());
    }
  }

  private void repair(Shuffled each) {
    Object container = each.container();
    if (!findsItsKeys(container)) {
      Object fresh =
          container instanceof Map<?, ?> map
              ? Map.ofEntries(map.entrySet().toArray(Map.Entry<?, ?>[]::new))
              : Set.of(each.order());
      ClassLayout layout = ClassLayout.of(container.getClass());
      layout.copy(fresh, container);
      for (Field field : layout.references) {
        if (PrivateAccess.read(field, container) instanceof Object[] slots) {
          newEntries.add(slots);
        }
      }
    }
    if (!Arrays.equals(each.order(), IterationOrder.keysOf(container).toArray())) {
      replace(container, Arrays.asList(each.order()));
    }
  }

  private void replace(Object container, List<?> order) {
    Object replacement = IterationOrder.reordered(container, order);
    replacements.put(container, replacement);
    Object inner = replacement;
    while (!(inner instanceof HashMap<?, ?> table)) {
      inner = requireNonNull(IterationOrder.backing(inner));
    }
    newEntries.addAll(table.entrySet());
  }

  /** Gives a view of a map that is replaced, such as its key set, the same view of the new one. */
  private void replaceIfView(Object view) {
    if (view instanceof Collection
        && IterationOrder.backing(view) instanceof Map<?, ?> old
        && replacements.get(old) instanceof Map<?, ?> map) {
      if (view.getClass() == HashSet.class) {
        replace(view, new ArrayList<>(map.keySet()));
      } else if (view.getClass() == old.keySet().getClass()) {
        replacements.put(view, map.keySet());
      } else if (view.getClass() == old.values().getClass()) {
        replacements.put(view, map.values());
      } else if (view.getClass() == old.entrySet().getClass()) {
        replacements.put(view, map.entrySet());
      }
    }
  }

  private static boolean findsItsKeys(Object container) {
    Collection<?> keys = IterationOrder.keysOf(container);
    for (Object key : keys) {
      if (!keys.contains(key)) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Class<?> refillableBase(Class<?> type) {
    if (Properties.class.isAssignableFrom(type)) {
      return null; // Its entries are in another map, which it holds.
    }
    return REFILLABLE.stream().filter(base -> base.isAssignableFrom(type)).findFirst().orElse(null);
  }
}
