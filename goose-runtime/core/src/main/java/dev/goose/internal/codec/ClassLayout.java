package dev.goose.internal.codec;

import static java.lang.invoke.MethodType.methodType;

import dev.goose.annotations.DataFile;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.LocalOnly;
import dev.goose.internal.value.PrimitiveArrays;
import dev.goose.internal.value.PrivateAccess;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the objects of one class are written. */
final class ClassLayout {
  enum Kind {
    STRING,
    BOX,
    ENUM,
    CLASS,
    PRIMITIVES,
    OBJECTS,
    PATH,
    ZONE,
    DATA_FILE,
    DEFERRED,
    /**
     * An object that must be looked up again, as a locale is, or that saves its own native state.
     */
    SERIAL,
    FIELDS,
    REFUSED
  }

  /** The JVM's own records of a stack, from which a throwable has filled in its trace. */
  private static final Set<String> STACK_RECORDS =
      Set.of("java.lang.Throwable.backtrace", "java.lang.StackTraceElement.declaringClassObject");

  private static final ClassValue<ClassLayout> KNOWN =
      new ClassValue<>() {
        @Override
        protected ClassLayout computeValue(Class<?> type) {
          return new ClassLayout(type);
        }
      };

  final Class<?> type;
  final Kind kind;
  final Field[] primitives;
  final Field[] references;

  /** The bytes that each of the primitives takes. */
  final int[] widths;

  /** Whether it is a box, or a date or time, whose identity Java itself says means nothing. */
  final boolean inline;

  final List<StaticConstants> constants;
  final boolean shuffled;
  final boolean looksUpKeys;

  /** Which of the primitives may hold a hash code. */
  final BitSet cachedHashes;

  /** Whether serialising one may give back the very same object, until one has not. */
  volatile boolean mayBeCanonical;

  private volatile @Nullable Setters setters;
  private volatile @Nullable String descriptor;

  /** Handles that take an object and a {@code long} of bits, or an object and another. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Setters(MethodHandle[] primitives, MethodHandle[] references) {}

  private ClassLayout(Class<?> type) {
    this.type = type;
    kind = kindOf(type);
    List<Field> fields = kind == Kind.FIELDS || kind == Kind.BOX ? fieldsOf(type) : List.of();
    primitives = fields.stream().filter(f -> f.getType().isPrimitive()).toArray(Field[]::new);
    references = fields.stream().filter(f -> !f.getType().isPrimitive()).toArray(Field[]::new);
    widths = Stream.of(primitives).mapToInt(f -> PrimitiveArrays.bytesOf(f.getType())).toArray();
    inline =
        kind == Kind.BOX
            || (kind == Kind.FIELDS
                && references.length == 0
                && type.getPackageName().equals("java.time"));
    constants =
        (kind == Kind.FIELDS && !inline) || type.isHidden()
            ? StaticConstants.near(type)
            : List.of();
    shuffled = IterationOrder.isShuffled(type);
    looksUpKeys = HashTables.looksUpKeys(type);
    cachedHashes = CachedHashes.among(primitives);
    mayBeCanonical =
        kind == Kind.FIELDS
            && !ClassShape.isJdk(type)
            && !type.isHidden()
            && Serializable.class.isAssignableFrom(type)
            && !(Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
            && (ClassShape.declares(type, "readResolve")
                || ClassShape.declares(type, "writeReplace"));
  }

  static ClassLayout of(Class<?> type) {
    return KNOWN.get(type);
  }

  /** Returns the layout that a {@link #descriptor} names. */
  static ClassLayout named(String descriptor, ClassLoader loader) {
    String name = descriptor.substring(0, descriptor.lastIndexOf('#'));
    ClassLayout layout = of(Lambdas.isName(name) ? Lambdas.load(name, loader) : load(name, loader));
    if (!descriptor.endsWith(layout.fieldsHash())) {
      throw new CodecException(
          layout.type.getName() + " has other fields than it was written with");
    }
    return layout;
  }

  static Class<?> load(String name, ClassLoader loader) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      // Primitive types have no class file, and GOOSE's own may be unknown to the user's loader.
      return Stream.<Class<?>>of(
              int.class,
              long.class,
              double.class,
              float.class,
              boolean.class,
              char.class,
              short.class,
              byte.class,
              void.class)
          .filter(primitive -> primitive.getName().equals(name))
          .findFirst()
          .or(() -> ownClass(name))
          .orElseThrow(() -> new CodecException("there is no class " + name, e));
    }
  }

  /** Returns what names the class in any JVM, and shows whether it has the same fields there. */
  String descriptor(Object instance) {
    String known = descriptor;
    if (known == null) {
      known = (type.isHidden() ? Lambdas.nameOf(instance) : type.getName()) + fieldsHash();
      descriptor = known;
    }
    return known;
  }

  void setPrimitive(Object owner, int field, long bits) {
    try {
      MethodHandle setter = setters().primitives()[field];
      Class<?> fieldType = primitives[field].getType();
      if (fieldType == double.class) {
        setter.invokeExact(owner, Double.longBitsToDouble(bits));
      } else if (fieldType == float.class) {
        setter.invokeExact(owner, Float.intBitsToFloat((int) bits));
      } else {
        setter.invokeExact(owner, bits);
      }
    } catch (Throwable e) {
      throw new CodecException(primitives[field] + " cannot be set", e);
    }
  }

  void setReference(Object owner, int field, @Nullable Object value) {
    try {
      setters().references()[field].invokeExact(owner, value);
    } catch (Throwable e) {
      throw new CodecException(references[field] + " cannot be set: " + e, e);
    }
  }

  /** Gives one object the values that another has in this class's fields. */
  void copy(Object from, Object to) {
    for (int i = 0; i < primitives.length; i++) {
      setPrimitive(to, i, PrivateAccess.bits(primitives[i], from));
    }
    for (int i = 0; i < references.length; i++) {
      setReference(to, i, PrivateAccess.read(references[i], from));
    }
  }

  /** Makes the handles on first use, since a JVM that only writes needs none. */
  private Setters setters() {
    Setters made = setters;
    if (made == null) {
      made =
          new Setters(
              Stream.of(primitives).map(ClassLayout::setter).toArray(MethodHandle[]::new),
              Stream.of(references).map(ClassLayout::setter).toArray(MethodHandle[]::new));
      setters = made;
    }
    return made;
  }

  private static MethodHandle setter(Field field) {
    Class<?> type = field.getType();
    MethodHandle setter = PrivateAccess.setter(field);
    if (!type.isPrimitive()) {
      return setter.asType(methodType(void.class, Object.class, Object.class));
    }
    Class<?> given = type == double.class || type == float.class ? type : long.class;
    return MethodHandles.explicitCastArguments(setter, methodType(void.class, Object.class, given));
  }

  private String fieldsHash() {
    int hash = 0;
    for (Field[] fields : List.of(primitives, references)) {
      for (Field field : fields) {
        hash = 31 * (31 * hash + field.getName().hashCode()) + field.getType().getName().hashCode();
      }
    }
    return "#" + Integer.toHexString(hash);
  }

  private static Optional<Class<?>> ownClass(String name) {
    try {
      return Optional.of(Class.forName(name, false, ClassLayout.class.getClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  private static Kind kindOf(Class<?> type) {
    if (type == String.class) {
      return Kind.STRING;
    } else if (type.isArray()) {
      return type.getComponentType().isPrimitive() ? Kind.PRIMITIVES : Kind.OBJECTS;
    } else if (methodType(type).hasWrappers()) {
      return Kind.BOX;
    } else if (Enum.class.isAssignableFrom(type)) {
      return Kind.ENUM;
    } else if (type == Class.class) {
      return Kind.CLASS;
    } else if (DataFile.class.isAssignableFrom(type)) {
      return Kind.DATA_FILE;
    } else if (Deferred.class.isAssignableFrom(type)) {
      return Kind.DEFERRED;
    } else if (Path.class.isAssignableFrom(type)) {
      return Kind.PATH;
    } else if (ZoneId.class.isAssignableFrom(type)) {
      return Kind.ZONE;
    } else if (type == Serializable.class
        || (ClassShape.hasNativeState(type) && ClassShape.declares(type, "writeObject"))) {
      return Kind.SERIAL;
    } else if (ClassShape.isTiedToJvm(type)
        || (type.isHidden() && !Serializable.class.isAssignableFrom(type))) {
      return Kind.REFUSED;
    }
    return isLookedUp(type) ? Kind.SERIAL : Kind.FIELDS;
  }

  /** The JDK marks with {@code readResolve} the classes that keep a registry of their objects. */
  private static boolean isLookedUp(Class<?> type) {
    if (!ClassShape.isJdk(type)
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)
        || Comparator.class.isAssignableFrom(type)) {
      return false;
    }
    // A compiled pattern is made of lambdas.
    return type == Pattern.class || ClassShape.declares(type, "readResolve");
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>(ClassShape.jdkFields(type));
    fields.removeIf(
        field ->
            STACK_RECORDS.contains(field.getDeclaringClass().getName() + "." + field.getName()));
    for (Class<?> level = type; !ClassShape.isJdk(level); level = level.getSuperclass()) {
      fields.addAll(ClassShape.declaredFields(level));
    }
    // Reading annotations is slow at first, so it is done only where this one can be.
    fields.removeIf(
        field ->
            Modifier.isTransient(field.getModifiers())
                && type.getName().startsWith("dev.goose.")
                && field.isAnnotationPresent(LocalOnly.class));
    return fields;
  }
}
