package dev.goose.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.goose.annotations.DataFile;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.PrivateAccess;
import dev.goose.internal.value.ValueDigest;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one value, as an {@link Encoder} wrote it. */
final class Decoder {
  private final Codec codec;
  private final List<DataFile> files;
  private final ByteSource in;
  private final List<ClassLayout> classes = new ArrayList<>();
  private final List<Object> objects = new ArrayList<>();

  /** The objects that refer to others, in the order in which their contents come. */
  private final List<Object> holders = new ArrayList<>();

  private final List<ClassLayout> holderLayouts = new ArrayList<>();
  private final HashTables tables = new HashTables();

  // Only for a snapshot.
  private @Nullable List<Object> referred;
  private Snapshot.Originals originals = (number, copy) -> copy;

  Decoder(Codec codec, ByteSource in, List<DataFile> files) {
    this.codec = codec;
    this.in = in;
    this.files = files;
  }

  /** Prepares to read a snapshot. */
  Decoder(Codec codec, ByteSource in, List<Object> referred, Snapshot.Originals originals) {
    this(codec, in, List.of());
    this.referred = referred;
    this.originals = originals;
  }

  /** Returns a snapshot's objects, of which the first is its value. */
  List<Object> restore() {
    Object value = requireNonNull(read());
    if (objects.isEmpty()) {
      return List.of(value); // A box or a date has no number.
    }
    objects.set(0, value);
    return objects;
  }

  @Nullable Object read() {
    Object value = reference();
    for (int i = 0; i < holders.size(); i++) {
      content(holders.get(i), holderLayouts.get(i));
    }
    // Constants come first, since keys that are replaced by them may then hash differently.
    holders.addAll(tables.orders());
    value = substitute(value, ownConstants());
    IdentityHashMap<Object, Object> replacements = tables.repair(holders);
    holders.addAll(tables.newEntries());
    value = substitute(value, replacements);
    tables.verifyOthers();
    return value;
  }

  private @Nullable Object reference() {
    int tag = in.count();
    if (tag == Encoder.NULL) {
      return null;
    } else if (tag == Encoder.CONSTANT) {
      return numbered(
          referred == null
              ? StaticConstants.named(in.text(), codec).get(0)
              : referred.get(in.count()));
    } else if (tag % 2 == 0) {
      return objects.get((tag - Encoder.EARLIER) / 2);
    }
    int number = (tag - Encoder.NEW) / 2;
    if (number == classes.size()) {
      classes.add(
          referred == null ? codec.layout(in.text()) : (ClassLayout) referred.get(in.count()));
    }
    ClassLayout layout = classes.get(number);
    Object head = head(layout);
    return layout.inline ? head : numbered(originals.choose(objects.size(), head));
  }

  private Object numbered(Object object) {
    objects.add(object);
    return object;
  }

  private Object head(ClassLayout layout) {
    Class<?> type = layout.type;
    return switch (layout.kind) {
      case STRING -> in.text();
      case ENUM -> constantOf(type, in.text());
      case CLASS -> codec.load(in.text());
      case ZONE -> ZoneId.of(in.text());
      case PATH -> Path.of(in.text());
      case PRIMITIVES -> in.array(type.getComponentType());
      case SERIAL -> SerialForm.read((byte[]) in.array(byte.class), codec);
      case DATA_FILE -> files.get(in.count());
      case DEFERRED -> {
        var saved = (Codec.Saved) requireNonNull(codec.decode((byte[]) in.array(byte.class)));
        yield saved.reopener().open(files.get(saved.file()).path());
      }
      case OBJECTS -> holder(Array.newInstance(type.getComponentType(), in.length()), layout);
      case FIELDS -> {
        Object object = PrivateAccess.allocate(type);
        for (int i = 0; i < layout.primitives.length; i++) {
          layout.setPrimitive(object, i, in.bits(layout.widths[i]));
        }
        yield layout.references.length == 0 ? object : holder(object, layout);
      }
      case BOX -> box(type, in.bits(layout.widths[0]));
      case REFUSED -> throw new CodecException("a " + type.getName() + " cannot be read");
    };
  }

  private Object holder(Object object, ClassLayout layout) {
    holders.add(object);
    holderLayouts.add(layout);
    return object;
  }

  private void content(Object holder, ClassLayout layout) {
    if (holder instanceof Object[] array) {
      for (int i = 0; i < array.length; i++) {
        array[i] = reference();
      }
      return;
    }
    for (int i = 0; i < layout.references.length; i++) {
      layout.setReference(holder, i, reference());
    }
    if (layout.shuffled) {
      Object[] order = new Object[in.length()];
      Arrays.setAll(order, i -> requireNonNull(reference()));
      tables.addShuffled(holder, order);
    } else if (layout.looksUpKeys) {
      tables.add(holder);
    }
  }

  /** Returns this JVM's constant for each copy of one, unless its content is different here. */
  private IdentityHashMap<Object, Object> ownConstants() {
    IdentityHashMap<Object, Object> own = new IdentityHashMap<>(0);
    Map<String, Map<String, Object>> candidates = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      Object copy = objects.get(in.count());
      String name = in.text();
      Object constant = candidates.computeIfAbsent(name, this::candidatesFor).get(checksum(copy));
      if (constant != null) {
        own.put(copy, constant);
      } else if (name.endsWith(StaticConstants.MEMBER)
          && name.startsWith(copy.getClass().getName() + "#")) {
        throw new CodecException(
            "a %s is known by its identity in a registry, which lacks it here; give it an equals method"
                .formatted(copy.getClass().getName()));
      }
    }
    return own;
  }

  /** Returns by their checksums the objects that a constant's name may stand for. */
  private Map<String, Object> candidatesFor(String name) {
    Map<String, Object> found = new HashMap<>();
    Set<String> ambiguous = new HashSet<>();
    for (Object candidate : StaticConstants.named(name, codec)) {
      String checksum = checksum(candidate);
      if (found.getOrDefault(checksum, candidate) != candidate) {
        ambiguous.add(checksum);
      }
      found.put(checksum, candidate);
    }
    found.keySet().removeAll(ambiguous);
    return found;
  }

  /** Replaces objects wherever the value refers to them, if the field's type allows it. */
  private @Nullable Object substitute(@Nullable Object root, IdentityHashMap<Object, Object> by) {
    if (by.isEmpty()) {
      return root;
    }
    for (Object holder : holders) {
      if (holder instanceof Object[] array) {
        for (int i = 0; i < array.length; i++) {
          Object other = by.get(array[i]);
          array[i] = array.getClass().getComponentType().isInstance(other) ? other : array[i];
        }
        continue;
      }
      ClassLayout layout = ClassLayout.of(holder.getClass());
      for (int i = 0; i < layout.references.length; i++) {
        Object other = by.get(PrivateAccess.read(layout.references[i], holder));
        if (layout.references[i].getType().isInstance(other)) {
          layout.setReference(holder, i, other);
        }
      }
    }
    return by.getOrDefault(root, root);
  }

  private static String checksum(Object value) {
    return new ValueDigest(Hasher.checksum()).of(value);
  }

  private static Object box(Class<?> type, long bits) {
    if (type == Double.class) {
      return Double.longBitsToDouble(bits);
    } else if (type == Long.class) {
      return bits;
    } else if (type == Integer.class) {
      return (int) bits;
    } else if (type == Boolean.class) {
      return bits != 0;
    } else if (type == Float.class) {
      return Float.intBitsToFloat((int) bits);
    } else if (type == Character.class) {
      return (char) bits;
    }
    return type == Short.class ? (Object) (short) bits : (Object) (byte) bits;
  }

  @SuppressWarnings({"rawtypes", "unchecked"}) // The layout says that it is an enum.
  private static Object constantOf(Class<?> type, String name) {
    // A constant with a body has a class of its own.
    return Enum.valueOf((Class) (type.isEnum() ? type : type.getSuperclass()), name);
  }
}
