package dev.goose.internal.value;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells which sets and maps have an order that differs from one JVM to the next: those of {@code
 * Set.of} and {@code Map.of}, and hash tables whose keys hash by identity, as enums do.
 */
public final class IterationOrder {
  private static final int DEEPEST_KEY = 8;

  private static final ClassValue<Boolean> HASHES_BY_IDENTITY =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            Class<?> owner = type.getMethod("hashCode").getDeclaringClass();
            return owner == Object.class || owner == Enum.class;
          } catch (NoSuchMethodException | LinkageError e) {
            return true;
          }
        }
      };

  /** A set or map that knows whether its order was left to chance. */
  public interface Known {
    boolean isArbitrary();
  }

  /** A copy of a hash table that keeps the order which the table had in another JVM. */
  private static final class Preserved<K, V> extends LinkedHashMap<K, V> implements Known {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isArbitrary() {
      return true;
    }
  }

  /** The same for a set. */
  private static final class PreservedSet<E> extends LinkedHashSet<E> implements Known {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isArbitrary() {
      return true;
    }
  }

  private IterationOrder() {}

  /** Returns whether a class is that of a set or map which each JVM shuffles on purpose. */
  public static boolean isShuffled(Class<?> type) {
    String name = type.getName();
    return name.equals("java.util.ImmutableCollections$Set12")
        || name.equals("java.util.ImmutableCollections$SetN")
        || name.equals("java.util.ImmutableCollections$MapN");
  }

  /**
   * Returns whether an equal container, made in the same way in another JVM, may differ in order.
   */
  public static boolean isArbitrary(@Nullable Object container) {
    return hasNoOrder(container, keys -> !allHashByContent(keys, DEEPEST_KEY));
  }

  /**
   * Returns whether a container promises no order. Even with keys that hash by content, a table
   * lists those that collide as they were put in, which may have been in an arbitrary order.
   */
  public static boolean isUnspecified(@Nullable Object container) {
    return hasNoOrder(container, keys -> true);
  }

  private static boolean hasNoOrder(@Nullable Object container, Predicate<Set<?>> ofTable) {
    if (container instanceof Known known) {
      return known.isArbitrary();
    } else if (container == null
        || container instanceof List
        || container instanceof LinkedHashMap
        || container instanceof SortedMap) {
      return false;
    } else if (isShuffled(container.getClass()) || container instanceof IdentityHashMap) {
      return true;
    } else if (container instanceof HashMap
        || container instanceof ConcurrentHashMap
        || container instanceof Hashtable) {
      return ofTable.test(((Map<?, ?>) container).keySet());
    }
    return hasNoOrder(backing(container), ofTable);
  }

  /** Returns a map's keys, or a collection itself. */
  public static Collection<?> keysOf(Object container) {
    return container instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) container;
  }

  /** Returns whether a value is of a class that {@link #reordered} has a stand-in for. */
  public static boolean canReorder(Object value) {
    Class<?> type = value.getClass();
    return type == HashMap.class || type == HashSet.class || isShuffled(type);
  }

  /** Returns a set or map like another, but with its keys in a given order. */
  public static Object reordered(Object container, List<?> keys) {
    boolean fixed = isShuffled(container.getClass());
    if (container instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> ordered = new Preserved<>();
      keys.forEach(key -> ordered.put(key, map.get(key)));
      return fixed ? Collections.unmodifiableMap(ordered) : ordered;
    }
    Set<@Nullable Object> ordered = new PreservedSet<>();
    ordered.addAll(keys);
    return fixed ? Collections.unmodifiableSet(ordered) : ordered;
  }

  /** Returns the set or map behind one of the JDK's views or wrappers, or null if there is none. */
  public static @Nullable Object backing(Object container) {
    for (Field field : ClassShape.jdkFields(container.getClass())) {
      if (Collection.class.isAssignableFrom(field.getType())
          || Map.class.isAssignableFrom(field.getType())) {
        return PrivateAccess.read(field, container);
      }
    }
    return null;
  }

  /** Returns whether a value's hash code may differ in another JVM, or in a copy. */
  public static boolean hashesByIdentity(Object value) {
    return !hashesByContent(value, DEEPEST_KEY);
  }

  /** Returns whether a class works out its hash code, rather than take its identity. */
  public static boolean hasOwnHashCode(Class<?> type) {
    return !HASHES_BY_IDENTITY.get(type);
  }

  private static boolean allHashByContent(Collection<?> keys, int depth) {
    for (Object key : keys) {
      if (!hashesByContent(key, depth)) {
        return false;
      }
    }
    return true;
  }

  private static boolean hashesByContent(@Nullable Object key, int depth) {
    if (key == null || key instanceof String) {
      return true;
    } else if (depth == 0 || !hasOwnHashCode(key.getClass())) {
      return false;
    }
    ClassShape anatomy = ClassShape.of(key);
    for (Field field : anatomy.fields()) {
      // A class that has its own hash code takes an array's from the elements.
      Object part = PrivateAccess.read(field, key);
      boolean numbers = field.getType().isArray() && field.getType().componentType().isPrimitive();
      if (!numbers && !hashesByContent(part, depth - 1)) {
        return false;
      }
    }
    return anatomy.elements(key).stream().allMatch(parts -> allHashByContent(parts, depth - 1));
  }
}
