package dev.goose.internal.codec;

import dev.goose.annotations.DataFile;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.LoadedOnDemand;
import dev.goose.internal.value.ObjectNumbers;
import dev.goose.internal.value.PrivateAccess;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes one value. Objects are numbered as they are met, and their contents follow in that order,
 * so there is no recursion and a value may be nested to any depth.
 *
 * <pre>
 * value     := reference content* constants
 * reference := NULL | CONSTANT name | (EARLIER + 2 * number) | (NEW + 2 * class) descriptor? head
 * head      := all of a string, box or array of primitives; the length of any other array
 * content   := the fields of an object, or the elements of an array
 * constants := count (number name)*, for the copies that the reader may have a constant for
 * </pre>
 *
 * <p>In a {@link Snapshot}, names and descriptors are positions among the objects referred to.
 */
final class Encoder {
  static final int NULL = 0;
  static final int CONSTANT = 1;
  static final int EARLIER = 2;
  static final int NEW = 3;

  /** A string this short costs more to look for among all objects than to write again. */
  private static final int SHORT_TEXT = 32;

  /** Whether it may bring the spilled values of a gathered map back onto the heap. */
  boolean mayLoad = true;

  private final Codec codec;
  private final List<DataFile> files;
  private final Function<Deferred, byte[]> save;
  private final ByteSink out = new ByteSink();

  private final ObjectNumbers numbers = new ObjectNumbers();

  /** The constants near the classes that have been met. */
  private final IdentityHashMap<Object, StaticConstants.Constant> constants =
      new IdentityHashMap<>(8);

  private final IdentityHashMap<Class<?>, Numbered> classes = new IdentityHashMap<>(8);
  private final Deque<Object> unfinished = new ArrayDeque<>();
  private final Map<Integer, StaticConstants.Constant> copiedConstants = new LinkedHashMap<>();
  private int descriptors;

  // Only for a snapshot.
  private @Nullable List<Object> referred;
  private final Set<Object> shared = Collections.newSetFromMap(new IdentityHashMap<>(0));

  /** A class in this value, which has no number until its descriptor has been written. */
  private static final class Numbered {
    final ClassLayout layout;
    int number = -1;

    Numbered(ClassLayout layout) {
      this.layout = layout;
    }
  }

  /**
   * Prepares to write.
   *
   * @param files takes each data file, which is written as its position there
   * @param save gives what to write for a deferred value
   */
  Encoder(Codec codec, List<DataFile> files, Function<Deferred, byte[]> save) {
    this.codec = codec;
    this.files = files;
    codec.constants().forEach(this::know);
    this.save = save;
  }

  /** Prepares to take a snapshot, which refers to some parts rather than copy them. */
  Encoder(Codec codec, List<Object> shared) {
    this(codec, List.of(), deferred -> new byte[0]);
    this.shared.addAll(shared);
    referred = new ArrayList<>();
  }

  Snapshot snapshot(Object value) {
    Payload bytes = write(value);
    boolean hasHashTables =
        classes.values().stream().anyMatch(type -> type.layout.looksUpKeys || type.layout.shuffled);
    return new Snapshot(
        bytes, List.copyOf(Objects.requireNonNull(referred)), numbers.asList(), hasHashTables);
  }

  Payload write(@Nullable Object value) {
    reference(value, false);
    for (Object next = unfinished.poll(); next != null; next = unfinished.poll()) {
      content(next);
    }
    out.count(copiedConstants.size());
    copiedConstants.forEach(
        (number, constant) -> {
          out.count(number);
          out.text(constant.name());
        });
    return out.finish();
  }

  /** Writes a reference, which is {@code fixed} if a final field holds it. */
  private void reference(@Nullable Object value, boolean fixed) {
    if (value == null) {
      out.count(NULL);
      return;
    } else if (referred == null && value instanceof LoadedOnDemand lazy) {
      if (!mayLoad || !lazy.canLoadAll()) {
        throw new CodecException(
            "it holds a gathered map that is too large for the heap, and would have to be copied whole");
      }
      reference(lazy.loadAll(), fixed);
      return;
    }
    Numbered type = meet(value.getClass());
    if (type.layout.inline) {
      start(type, value);
      primitives(type.layout, value);
      return;
    }
    int earlier =
        value instanceof String text && text.length() <= SHORT_TEXT
            ? numbers.addUnlessRecent(text)
            : numbers.addIfAbsent(value);
    if (earlier >= 0) {
      out.count(EARLIER + 2 * earlier);
      return;
    }
    int number = numbers.size() - 1;
    StaticConstants.Constant constant =
        value instanceof String || constants.isEmpty() ? null : constants.get(value);
    if (referred != null && (constant != null || isReferredTo(type.layout, value))) {
      out.count(CONSTANT);
      refer(referred, value);
      return;
    } else if (constant != null && constant.isKnownByName()) {
      out.count(CONSTANT);
      out.text(constant.name());
      return;
    } else if (constant != null && type.layout.kind != ClassLayout.Kind.DEFERRED) {
      copiedConstants.put(number, constant);
    } else if (value.getClass() == Object.class && !fixed) {
      throw new CodecException("a plain Object has only its identity, which a copy would lose");
    }
    if (referred == null && type.layout.mayBeCanonical && isCanonical(type.layout, value)) {
      head(meet(Serializable.class), value);
    } else {
      head(type, value);
    }
  }

  private boolean isReferredTo(ClassLayout layout, Object value) {
    return switch (layout.kind) {
      case ENUM, CLASS, ZONE, SERIAL, DATA_FILE, DEFERRED -> true;
      default ->
          value.getClass() == Object.class
              || value instanceof LoadedOnDemand
              || (!shared.isEmpty() && shared.contains(value))
              || (layout.mayBeCanonical && isCanonical(layout, value));
    };
  }

  private void refer(List<Object> table, Object object) {
    out.count(table.size());
    table.add(object);
  }

  /**
   * Returns whether an object's class keeps a registry, in which its serial form finds it again.
   */
  private boolean isCanonical(ClassLayout layout, Object value) {
    try {
      layout.mayBeCanonical = SerialForm.read(SerialForm.of(value), codec) == value;
    } catch (CodecException e) {
      layout.mayBeCanonical = false;
    }
    return layout.mayBeCanonical;
  }

  private void know(StaticConstants near) {
    for (StaticConstants.Constant constant : near.values()) {
      constants.putIfAbsent(constant.value(), constant);
      constant.members().forEach(member -> constants.putIfAbsent(member, constant.member(member)));
    }
  }

  private Numbered meet(Class<?> type) {
    Numbered met = classes.get(type);
    if (met == null) {
      met = new Numbered(ClassLayout.of(type));
      classes.put(type, met);
      met.layout.constants.forEach(this::know);
    }
    return met;
  }

  private void start(Numbered type, Object value) {
    boolean first = type.number < 0;
    if (first) {
      type.number = descriptors++;
    }
    out.count(NEW + 2 * type.number);
    if (first && referred != null) {
      refer(referred, type.layout);
    } else if (first) {
      out.text(type.layout.descriptor(value));
    }
  }

  private void head(Numbered type, Object value) {
    if (type.layout.kind == ClassLayout.Kind.REFUSED
        || (value instanceof Class<?> named && named.isHidden())) {
      throw refusal(value);
    }
    // The reader has these by their interfaces, and may not have the class.
    switch (type.layout.kind) {
      case DATA_FILE -> start(meet(DataFile.class), value);
      case DEFERRED -> start(meet(Deferred.class), value);
      case PATH -> start(meet(Path.class), value);
      default -> start(type, value);
    }
    switch (type.layout.kind) {
      case STRING -> out.text((String) value);
      case ENUM -> out.text(((Enum<?>) value).name());
      case CLASS -> out.text(((Class<?>) value).getName());
      case ZONE -> out.text(((ZoneId) value).getId());
      case PRIMITIVES -> out.array(value);
      case SERIAL -> out.array(SerialForm.of(value));
      case DEFERRED -> out.array(save.apply((Deferred) value));
      case PATH -> out.text(textOf((Path) value));
      case DATA_FILE -> {
        out.count(files.size());
        files.add((DataFile) value);
      }
      case OBJECTS -> {
        out.count(((Object[]) value).length);
        unfinished.add(value);
      }
      default -> {
        if (value instanceof Throwable thrown) {
          // It works these out on demand, from a record that only this JVM can read.
          var unusedTrace = thrown.getStackTrace();
          var unusedMessage = thrown.getMessage();
        }
        primitives(type.layout, value);
        if (type.layout.references.length > 0) {
          unfinished.add(value);
        }
      }
    }
  }

  private void primitives(ClassLayout layout, Object value) {
    for (int i = 0; i < layout.primitives.length; i++) {
      long bits = PrivateAccess.bits(layout.primitives[i], value);
      if (layout.cachedHashes.get(i)) {
        bits = CachedHashes.forCopy(layout.primitives[i], bits, value);
      }
      out.bits(bits, layout.widths[i]);
    }
  }

  private void content(Object value) {
    if (value instanceof Object[] array) {
      for (Object element : array) {
        reference(element, false);
      }
      return;
    }
    ClassLayout layout = meet(value.getClass()).layout;
    for (Field field : layout.references) {
      reference(PrivateAccess.read(field, value), Modifier.isFinal(field.getModifiers()));
    }
    if (layout.shuffled) {
      Collection<?> keys = IterationOrder.keysOf(value);
      out.count(keys.size());
      keys.forEach(key -> reference(key, true));
    }
  }

  private static String textOf(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw refusal(path);
    }
    return path.toString();
  }

  static CodecException refusal(Object value) {
    Class<?> type = value.getClass();
    return new CodecException(
        type.isHidden()
            ? "a lambda in " + type.getNestHost().getName() + " is not Serializable"
            : "a " + type.getName() + " belongs to the JVM that made it");
  }
}
