package dev.goose.internal.value;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Digests the content of one value. Equal values that were made in the same way have the same
 * digest in every JVM, whatever their lists' capacities, their cached hash codes, or the order that
 * chance gave a set. Subclasses say what code, files and unreadable parts add.
 *
 * <p>The walk keeps its own stack, so a value may be nested to any depth.
 */
public class ValueDigest {
  /** How much of a key is looked at, to put a set that has no order of its own in one. */
  private static final int PARTS_THAT_SORT_A_KEY = 200;

  private static final int PARTS_THAT_BREAK_A_TIE = 20_000;

  protected final Hasher hasher;
  private final Deque<Iterator<?>> pending = new ArrayDeque<>(4);
  private ObjectNumbers objects = new ObjectNumbers();

  /** How many objects were numbered before those, and have been let go of. */
  private int forgotten;

  private final IdentityHashMap<Class<?>, Integer> classes = new IdentityHashMap<>(4);
  private long partsLeft = Long.MAX_VALUE;

  /** Whether this looks at only the start of a value, to give it a place in a set. */
  private boolean sorting;

  /** Starts a digest, which serves for one value. */
  public ValueDigest(Hasher hasher) {
    this.hasher = hasher;
  }

  /** Returns a value's digest. */
  public final String of(@Nullable Object value) {
    add(value);
    while (!pending.isEmpty() && partsLeft-- > 0) {
      Iterator<?> parts = pending.element();
      Object part = parts.next();
      if (!parts.hasNext()) {
        pending.pop(); // Before its last part is opened, so that a long chain takes no room.
      }
      add(part);
    }
    return hasher.finish();
  }

  /** May add a value in some way of its own, and returns whether it has. */
  protected boolean addSpecial(Object value) {
    return false;
  }

  /** Hears of each string. */
  protected void meetText(String text) {}

  /** Hears once of each class, which may be a lambda's, that the JDK does not define. */
  protected void meetClass(Class<?> type) {}

  /** Hears of a part that cannot be looked into, such as a thread or an open stream. */
  protected void meetOpaque(Object value) {}

  /** Returns whether the objects of a class cannot be looked into. */
  protected boolean isOpaque(Class<?> type) {
    return ClassShape.isTiedToJvm(type);
  }

  /** Returns whether what a field holds is part of the value. */
  protected boolean counts(Field field, @Nullable Object held) {
    return true;
  }

  /** Returns whether the order of a set or map is no part of the value. */
  protected boolean ignoresOrderOf(Object container) {
    return IterationOrder.isArbitrary(container);
  }

  /** Starts a checksum of one part of such a set or map, by which it is sorted. */
  protected ValueDigest forSorting() {
    return new ValueDigest(Hasher.checksum());
  }

  /** Adds parts of the value that is being added, once that is done. */
  protected final void addAll(Collection<?> parts) {
    hasher.add(parts.size());
    if (!parts.isEmpty()) {
      pending.push(parts.iterator());
    }
  }

  private void add(@Nullable Object value) {
    if (value == null) {
      hasher.add(-1);
    } else if (value instanceof String text) {
      hasher.add(-2).add(text);
      meetText(text);
    } else if (value instanceof Double number) {
      hasher.add(-3).add(Double.doubleToLongBits(number));
    } else if (value instanceof Integer number) {
      hasher.add(-4).add(number);
    } else if (value instanceof Long number) {
      hasher.add(-5).add(number);
    } else if (value instanceof LocalDate day) {
      hasher.add(-6).add(day.toEpochDay());
    } else if (!addSpecial(value)) {
      addObject(value);
    }
  }

  private void addObject(Object value) {
    Class<?> type = value.getClass();
    ClassShape anatomy = ClassShape.of(value);
    // Whether two equal, unchanging parts are one object is no part of a value.
    boolean unchanging =
        (anatomy.flat() && (value instanceof Record || value instanceof Enum))
            || value instanceof Class
            || isToldByText(value);
    int earlier = unchanging ? -1 : objects.addIfAbsent(value);
    if (earlier >= 0) {
      hasher.add(-7).add(forgotten + earlier);
    } else if (value instanceof Class<?> named) {
      hasher.add(-8);
      addClass(named);
    } else if (value instanceof Enum<?> constant) {
      addClass(type);
      hasher.add(constant.name());
      addFields(value, anatomy.primitives());
      addFields(value, anatomy.fields());
    } else if (type.isArray()) {
      addArray(value);
    } else if (isOpaque(type)) {
      hasher.add(-9);
      meetOpaque(value);
    } else if (value instanceof IterationOrder.Known
        || (anatomy.container() && ClassShape.isJdk(type))) {
      addContents(value);
    } else {
      addClass(type);
      addFields(value, anatomy.primitives());
      addFields(value, anatomy.fields());
      if (value instanceof Record) {
        return;
      } else if (anatomy.container() || value instanceof Collection || value instanceof Map) {
        addContents(value);
      } else {
        addJdkState(value);
      }
    }
  }

  private void addClass(Class<?> type) {
    Integer earlier = classes.putIfAbsent(type, classes.size());
    if (earlier != null) {
      hasher.add(earlier);
      return;
    }
    hasher.add(-10);
    if (type.isArray()) {
      addClass(type.getComponentType());
      return;
    } else if (type.isHidden()) {
      // A lambda's class has a new name in each JVM, and is known by what it calls.
      for (PrivateAccess.MethodName called : PrivateAccess.methodsCalledBy(type)) {
        boolean numbered = called.name().startsWith("lambda$") && !ClassShape.isJdk(type);
        if (!called.owner().contains("$$Lambda")) {
          hasher.add(called.owner()).add(numbered ? "" : called.name()).add(called.descriptor());
        }
      }
    } else {
      hasher.add(type.getName());
    }
    if (!ClassShape.isJdk(type)) {
      meetClass(type);
    }
  }

  private void addArray(Object array) {
    addClass(array.getClass());
    if (array instanceof Object[] elements) {
      addAll(Arrays.asList(elements));
    } else {
      hasher.addArray(array);
    }
  }

  private void addFields(Object value, List<Field> fields) {
    List<@Nullable Object> parts = null;
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (field.getType().isPrimitive()) {
        hasher.add(counts(field, null) ? PrivateAccess.bits(field, value) : 0);
      } else {
        Object held = PrivateAccess.read(field, value);
        parts = parts == null ? new ArrayList<>(fields.size()) : parts;
        parts.add(counts(field, held) ? held : null);
      }
    }
    if (parts != null) {
      addAll(parts);
    }
  }

  private void addContents(Object container) {
    Collection<?> parts;
    if (container instanceof LoadedOnDemand.Holder holder && holder.loadsOnDemand()) {
      addOneByOne((Map<?, ?>) container);
      return;
    } else if (container instanceof Map<?, ?> map) {
      hasher.add(-11);
      List<@Nullable Object> both = new ArrayList<>(2 * map.size() + 1);
      both.add(map instanceof Properties ? IterationOrder.backing(map) : comparatorOf(map));
      List<Map.Entry<?, ?>> entries = new ArrayList<>(map.size());
      map.forEach((key, held) -> entries.add(new AbstractMap.SimpleEntry<>(key, held)));
      for (Map.Entry<?, ?> entry : inOrder(container, entries, Map.Entry::getKey)) {
        both.add(entry.getKey());
        both.add(entry.getValue());
      }
      parts = both;
    } else if (container instanceof List<?> list) {
      hasher.add(-12);
      parts = Arrays.asList(list.toArray());
    } else if (container instanceof Collection<?> collection) {
      hasher.add(collection instanceof Set ? "set" : "collection");
      List<@Nullable Object> elements = new ArrayList<>(collection);
      elements = inOrder(container, elements, element -> element);
      elements.add(comparatorOf(collection));
      parts = elements;
    } else {
      hasher.add(container instanceof Map.Entry ? "entry" : container.getClass().getName());
      parts = ClassShape.of(container).elements(container).get(0);
    }
    addAll(parts);
  }

  /**
   * Adds a map that is too large for the heap, and keeps no entry once the next has begun. The
   * digest is that of an ordinary map, unless the entries share objects.
   */
  private void addOneByOne(Map<?, ?> map) {
    hasher.add(-11);
    List<@Nullable Object> keys = inOrder(map, new ArrayList<>(map.keySet()), key -> key);
    addAll(
        new AbstractList<@Nullable Object>() {
          @Override
          public @Nullable Object get(int index) {
            if (index == 0) {
              return comparatorOf(map);
            } else if (index % 2 == 0) {
              return map.get(keys.get(index / 2 - 1));
            }
            forgotten += objects.size();
            objects = new ObjectNumbers();
            return keys.get(index / 2);
          }

          @Override
          public int size() {
            return 2 * keys.size() + 1;
          }
        });
  }

  /** Sorts the parts of a container whose own order means nothing, by their keys if it can. */
  private <T extends @Nullable Object> List<T> inOrder(
      Object container, List<T> parts, Function<T, @Nullable Object> key) {
    if (parts.size() < 2 || !ignoresOrderOf(container)) {
      return parts;
    } else if (sorting) {
      addInAnyOrder(parts);
      return new ArrayList<>();
    }
    long[] ranked = new long[parts.size()]; // Each is a rank, and then a position.
    Arrays.setAll(ranked, i -> (long) rankOf(key.apply(parts.get(i))) << Integer.SIZE | i);
    Arrays.sort(ranked);
    List<T> sorted = new ArrayList<>(parts.size() + 1);
    for (int i = 0, firstTied = 0; i < ranked.length; i++) {
      sorted.add(parts.get((int) ranked[i]));
      if (i + 1 == ranked.length || (ranked[i] ^ ranked[i + 1]) >>> Integer.SIZE != 0) {
        if (firstTied < i) {
          breakTie(sorted.subList(firstTied, i + 1));
        }
        firstTied = i + 1;
      }
    }
    return sorted;
  }

  private int rankOf(@Nullable Object key) {
    return key instanceof String || key instanceof Integer || key instanceof Long
        ? key.hashCode()
        : brief(PARTS_THAT_SORT_A_KEY).of(key).hashCode();
  }

  /** Sorts parts whose keys start alike by far more of them, and by a map's values too. */
  private <T extends @Nullable Object> void breakTie(List<T> tied) {
    IdentityHashMap<T, String> digests = new IdentityHashMap<>();
    tied.forEach(part -> digests.put(part, brief(PARTS_THAT_BREAK_A_TIE).of(part)));
    tied.sort(Comparator.comparing(digests::get));
  }

  /** Adds a set within a key. Its parts get equal shares of the limit, so no order can matter. */
  private void addInAnyOrder(List<?> parts) {
    long sum = parts.size();
    if (parts.size() <= partsLeft) {
      partsLeft -= parts.size();
      long share = partsLeft / 2 / parts.size();
      for (Object part : parts) {
        ValueDigest brief = brief(share);
        sum += HexFormat.fromHexDigitsToLong(brief.of(part));
        partsLeft -= share - Math.max(0, brief.partsLeft);
      }
    }
    hasher.add(sum);
  }

  private ValueDigest brief(long mostParts) {
    ValueDigest brief = forSorting();
    brief.sorting = true;
    brief.partsLeft = mostParts;
    return brief;
  }

  /** Returns what orders a container, or the one that it wraps, and so decides what it finds. */
  private static @Nullable Object comparatorOf(@Nullable Object container) {
    if (container instanceof PriorityQueue<?> queue) {
      return queue.comparator();
    } else if (container instanceof SortedSet<?> sorted) {
      return sorted.comparator();
    } else if (container instanceof SortedMap<?, ?> sorted) {
      return sorted.comparator();
    }
    return container == null || container instanceof HashMap
        ? null
        : comparatorOf(IterationOrder.backing(container));
  }

  /** Adds the state that one of the JDK's classes keeps, where caches lie among the fields. */
  private void addJdkState(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Throwable thrown) {
      hasher.add(thrown.toString());
      addAll(Collections.singleton(thrown.getCause()));
    } else if (value instanceof SimpleDateFormat format) {
      // Its calendar holds the time at which it was made, or last used.
      Calendar calendar = format.getCalendar();
      hasher
          .add(format.toPattern())
          .add(format.getTimeZone().getID())
          .add(calendar.getCalendarType());
      hasher.add(calendar.getFirstDayOfWeek()).add(format.isLenient() ? 1 : 0);
      hasher.add(Arrays.toString(format.getDateFormatSymbols().getMonths()));
    } else if (value instanceof BigInteger number) {
      hasher.addArray(number.toByteArray());
    } else if (isToldByText(value)) {
      hasher.add(value.toString());
    } else if (!ClassShape.isJdk(type)
        || type.isHidden()
        || !(value instanceof Serializable && addSerialForm(value))) {
      addFields(value, ClassShape.jdkFields(type));
    }
  }

  private static boolean isToldByText(Object value) {
    Class<?> type = value.getClass();
    return ClassShape.isJdk(type)
        && (value instanceof Number
            || value instanceof Boolean
            || value instanceof Character
            || value instanceof UUID
            || value instanceof URI
            || value instanceof URL
            || value instanceof Charset
            || type.getPackageName().equals("java.time")
            || value instanceof Path);
  }

  /** Adds what serialisation would write, and returns whether the value allowed it. */
  private boolean addSerialForm(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    List<Object> parts = new ArrayList<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            boolean own =
                ClassShape.isJdk(part.getClass())
                    && part instanceof Serializable
                    && !(part instanceof File && part != value);
            return own ? part : parts.add(part);
          }
        }) {
      out.writeObject(value);
    } catch (IOException e) {
      return false;
    }
    hasher.addArray(bytes.toByteArray());
    addAll(parts);
    return true;
  }
}
