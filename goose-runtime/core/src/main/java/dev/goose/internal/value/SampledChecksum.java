package dev.goose.internal.value;

import dev.goose.annotations.DataFile;
import java.io.File;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/**
 * A checksum of as much of a value as a budget allows, for comparing the value with itself a moment
 * later. A value that fits is covered whole. Of a larger one it covers every size that it meets,
 * and elements spread evenly from first to last, which sorting, shuffling, scaling or adding will
 * change.
 *
 * <p>A budget counts numbers; an object counts as {@value #OBJECT}. Not thread-safe.
 */
public final class SampledChecksum {
  private static final int OBJECT = 8;

  /** What is set aside for each element that is itself a structure, when there is too little. */
  private static final int STRUCTURE = 64;

  private static final int NEIGHBOURS = 16;
  private static final int DEEPEST = 64;

  private enum Kind {
    /** Never changes, and has a hash code that shows its content. */
    CONSTANT,
    /** Is made to be shared, or cannot be looked into. */
    EXEMPT,
    /** Can change, and has a hash code that shows its content. */
    DATE,
    NUMBERS,
    CONTAINER,
    FIELDS,
    /** One of the JDK's mutable objects, or a data file. */
    OTHER
  }

  /**
   * How to look at the objects of a class; they are {@code fixed} if nothing in them can change.
   */
  private record Plan(Kind kind, List<Field> fields, boolean fixed) {}

  private static final ClassValue<Plan> PLANS =
      new ClassValue<>() {
        @Override
        protected Plan computeValue(Class<?> type) {
          try {
            return plan(type);
          } catch (LinkageError e) {
            return new Plan(Kind.EXEMPT, List.of(), true); // It names a class that is not there.
          }
        }
      };

  private final Class<?> exempt;
  private @Nullable Consumer<Object> visitor;
  private long sum;
  private long spent;
  private long limit;
  private boolean metHiddenState;

  /** Makes checksums that pass over the instances of a class. */
  public SampledChecksum(Class<?> exempt) {
    this.exempt = exempt;
  }

  /** Returns whether a task could change a value in a way that a checksum would show. */
  public boolean canChange(@Nullable Object value) {
    return value != null && !exempt.isInstance(value) && !PLANS.get(value.getClass()).fixed();
  }

  /** Returns the checksum. One that another thread disturbs is most unlikely to equal any other. */
  public long of(Object value, long budget) {
    sum = 0;
    spent = 0;
    limit = 4 * budget;
    try {
      add(value, budget, DEEPEST);
    } catch (RuntimeException e) {
      mix(e.getClass().hashCode()); // A list was changed under its iterator, or cannot be read.
    }
    return sum;
  }

  /**
   * Returns whether a value has a part that reading may use up or change, with no change of its
   * checksum: a concurrent collection, an atomic number, an iterator or a stream.
   */
  public boolean hidesState(@Nullable Object value, long budget) {
    metHiddenState = false;
    long unused = value == null ? 0 : of(value, budget);
    return metHiddenState;
  }

  /** Returns how much of its budget the latest checksum took. */
  public long spent() {
    return spent;
  }

  /** Shows a visitor each part that the checksum covers and that can change. */
  public void forEachMutablePart(Object value, long budget, Consumer<Object> visit) {
    visitor = visit;
    long unused = of(value, budget);
    visitor = null;
  }

  private void add(@Nullable Object value, long budget, int depth) {
    spent += OBJECT;
    if (value instanceof String || value instanceof Double || value instanceof Long) {
      mix(value.hashCode());
      return;
    } else if (value == null || depth == 0 || spent > limit || exempt.isInstance(value)) {
      mix(value == null ? 0 : 1);
      return;
    }
    Plan plan = PLANS.get(value.getClass());
    if (visitor != null && !plan.fixed()) {
      visitor.accept(value);
    }
    switch (plan.kind()) {
      case CONSTANT, DATE -> mix(value.hashCode());
      case EXEMPT -> addExempt(value);
      case NUMBERS -> addNumbers(value, budget);
      case CONTAINER -> addContents(value, budget, depth - 1);
      case FIELDS -> addFields(value, plan.fields(), budget, depth - 1);
      case OTHER -> addOther(value, budget, depth - 1);
    }
  }

  private void addExempt(Object value) {
    mix(1);
    metHiddenState |=
        !(value instanceof LoadedOnDemand)
            && (value instanceof Collection
                || value instanceof Map
                || value instanceof Number
                || value instanceof Iterator
                || value instanceof BaseStream
                || value instanceof InputStream
                || value instanceof Readable);
  }

  private void addNumbers(Object array, long budget) {
    int length = Array.getLength(array);
    int count = (int) Math.min(length, Math.max(budget, OBJECT));
    mix(length);
    spent += count;
    // Neighbours are taken together, since it is fetching them from memory that takes the time.
    int runs = count == length ? 1 : Math.max(2, count / NEIGHBOURS);
    int each = count / runs;
    for (int run = 0; run < runs; run++) {
      int first = runs == 1 ? 0 : (int) ((long) run * (length - each) / (runs - 1));
      for (int i = first; i < first + each; i++) {
        mix(PrimitiveArrays.bits(array, i));
      }
    }
  }

  private void addFields(Object value, List<Field> fields, long budget, int depth) {
    long end = spent + budget;
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (field.getType().isPrimitive()) {
        spent += OBJECT / 2;
        mix(PrivateAccess.bits(field, value));
      } else {
        add(PrivateAccess.read(field, value), (end - spent) / (fields.size() - i), depth);
      }
    }
  }

  private void addContents(Object container, long budget, int depth) {
    if (container instanceof Map<?, ?> map) {
      addElements(map.keySet(), budget / 2, depth);
      addElements(map.values(), budget / 2, depth);
    } else if (container instanceof Collection<?> collection) {
      addElements(collection, budget, depth);
    } else {
      addElements(ClassShape.of(container).elements(container).get(0), budget, depth);
    }
  }

  private void addElements(Collection<?> elements, long budget, int depth) {
    int size = elements.size();
    mix(size);
    if (size == 0 || elements instanceof LoadedOnDemand) {
      return;
    }
    List<?> indexed = elements instanceof RandomAccess && elements instanceof List<?> l ? l : null;
    Iterator<?> inOrder = elements.iterator();
    Object first = inOrder.next();
    int each = canChange(first) ? STRUCTURE : OBJECT;
    int count = (int) Math.min(size, Math.max(budget / each, 4));
    long end = spent + budget;
    add(first, budget / count, depth);
    for (int i = 1; i < count; i++) {
      Object element = indexed == null ? inOrder.next() : indexed.get(spread(i, count, size));
      add(element, (end - spent) / (count - i), depth);
    }
  }

  private void addOther(Object value, long budget, int depth) {
    if (value instanceof DataFile data) {
      File file = data.path().toFile();
      spent += 100 * STRUCTURE;
      mix(file.isDirectory() ? 0 : file.length());
      mix(file.lastModified());
    } else if (value instanceof CharSequence text) {
      int count = (int) Math.min(text.length(), Math.max(budget, OBJECT));
      mix(text.length());
      spent += count;
      for (int i = 0; i < count; i++) {
        mix(text.charAt(spread(i, count, text.length())));
      }
    } else if (value instanceof Buffer buffer) {
      mix(buffer.position());
      mix(buffer.limit());
      add(buffer.hasArray() ? buffer.array() : null, budget, 1);
    } else {
      // A random generator keeps its state in an atomic, which here is not meant for sharing.
      for (Field field : ClassShape.jdkFields(value.getClass())) {
        Object held = PrivateAccess.read(field, value);
        add(held instanceof AtomicLong state ? state.get() : held, budget, Math.min(depth, 1));
      }
    }
  }

  private void mix(long bits) {
    sum = Long.rotateLeft(sum ^ bits, 23) * 0x9E3779B97F4A7C15L + 1;
  }

  /** Returns the position of one of some samples, which include the first and last elements. */
  private static int spread(int sample, int samples, int size) {
    return samples == size ? sample : (int) ((long) sample * (size - 1) / (samples - 1));
  }

  private static Plan plan(Class<?> type) {
    Kind kind = kindOf(type);
    if (kind != Kind.FIELDS) {
      return new Plan(kind, List.of(), kind == Kind.CONSTANT || kind == Kind.EXEMPT);
    }
    List<Field> fields = new ArrayList<>();
    // A class that writes its own serial form marks as transient even what it is made of.
    int exempt =
        Modifier.VOLATILE | (ClassShape.declares(type, "writeObject") ? 0 : Modifier.TRANSIENT);
    for (Class<?> level = type; !ClassShape.isJdk(level); level = level.getSuperclass()) {
      List<Field> own = ClassShape.declaredFields(level);
      own.removeIf(field -> (field.getModifiers() & exempt) != 0);
      if (own.stream().anyMatch(SampledChecksum::isPrivateVariable)) {
        Set<String> lazy = LazyFields.of(level);
        own.removeIf(field -> isPrivateVariable(field) && lazy.contains(field.getName()));
      }
      fields.addAll(own);
    }
    // Primitives come first, so that the rest of the budget is shared among the objects.
    fields.sort(Comparator.comparing(field -> !field.getType().isPrimitive()));
    return new Plan(kind, List.copyOf(fields), fields.stream().allMatch(SampledChecksum::isFixed));
  }

  private static Kind kindOf(Class<?> type) {
    boolean jdk = ClassShape.isJdk(type);
    String name = type.getName();
    if (type.isArray()) {
      return type.getComponentType().isPrimitive() ? Kind.NUMBERS : Kind.CONTAINER;
    } else if (Enum.class.isAssignableFrom(type)) {
      return Kind.CONSTANT;
    } else if (name.startsWith("java.util.concurrent.")
        || name.startsWith("java.util.Collections$Synchronized")
        || name.equals("java.util.Collections$SetFromMap")
        || AutoCloseable.class.isAssignableFrom(type)
        || LoadedOnDemand.class.isAssignableFrom(type)
        || ClassShape.isTiedToJvm(type)) {
      return Kind.EXEMPT;
    } else if (DataFile.class.isAssignableFrom(type)) {
      return Kind.OTHER;
    } else if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      return Kind.CONTAINER;
    } else if (!jdk) {
      return Kind.FIELDS;
    } else if (Map.Entry.class.isAssignableFrom(type) || type == Optional.class) {
      return Kind.CONTAINER;
    } else if (type == StringBuilder.class
        || type == BitSet.class
        || name.matches("java\\.awt\\.(geom\\..*|Point|Rectangle|Dimension|Polygon)")
        || Buffer.class.isAssignableFrom(type)
        || RandomGenerator.class.isAssignableFrom(type)
        || name.endsWith("SummaryStatistics")) {
      return Kind.OTHER;
    } else if (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type)) {
      return Kind.DATE;
    }
    // A URL's hash code asks the network.
    return IterationOrder.hasOwnHashCode(type)
            && type != URL.class
            && !name.startsWith("java.text.")
        ? Kind.CONSTANT
        : Kind.EXEMPT;
  }

  private static boolean isPrivateVariable(Field field) {
    return Modifier.isPrivate(field.getModifiers()) && !Modifier.isFinal(field.getModifiers());
  }

  private static boolean isFixed(Field field) {
    Class<?> type = field.getType();
    boolean simple =
        type.isPrimitive()
            || type.isEnum()
            || (ClassShape.isJdk(type)
                && Modifier.isFinal(type.getModifiers())
                && kindOf(type) == Kind.CONSTANT);
    return simple && Modifier.isFinal(field.getModifiers());
  }
}
