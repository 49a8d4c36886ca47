package dev.goose.codec;

import dev.goose.value.Anatomy;
import dev.goose.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The objects in one class's {@code static final} fields. Code may compare with them by identity,
 * as with a marker for "no value", so a copy has to be the reader's own constant.
 */
final class Constants {
  /** One of them. */
  record Constant(Field field, Object value) {
    /**
     * Returns whether its name is enough: the JDK's are the same everywhere, and so is a lambda.
     */
    boolean isKnownByName() {
      Class<?> type = value.getClass();
      return Anatomy.isJdk(field.getDeclaringClass())
          || (type.isHidden() && Layout.of(type).kind == Layout.Kind.REFUSED);
    }

    String name() {
      return field.getDeclaringClass().getName() + "#" + field.getName();
    }
  }

  private static final ClassValue<Constants> KNOWN =
      new ClassValue<>() {
        @Override
        protected Constants computeValue(Class<?> type) {
          return new Constants(type);
        }
      };

  private final Class<?> owner;
  private final List<Field> fields = new ArrayList<>();
  private volatile @Nullable List<Constant> values;

  private Constants(Class<?> owner) {
    this.owner = owner;
    for (Field field : owner.getDeclaredFields()) {
      Class<?> type = field.getType();
      boolean shown = type.isPrimitive() || type == String.class || type.isEnum();
      boolean forJvm = field.isSynthetic() || field.getName().equals("serialPersistentFields");
      int constant = Modifier.STATIC | Modifier.FINAL;
      if ((field.getModifiers() & constant) == constant && !shown && !forJvm) {
        fields.add(field);
      }
    }
  }

  /** Returns the constants that a class's code is likely to compare its objects or fields with. */
  static List<Constants> near(Class<?> type) {
    Set<Class<?>> owners = new LinkedHashSet<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      owners.add(level);
      owners.add(level.getNestHost());
      if (!Anatomy.isJdk(level)) {
        owners.addAll(List.of(level.getInterfaces()));
        owners.addAll(List.of(level.getNestMembers()));
      }
    }
    List<Constants> near = new ArrayList<>();
    for (Class<?> owner : owners) {
      try {
        Constants constants = KNOWN.get(owner);
        if (!constants.fields.isEmpty()) {
          near.add(constants);
        }
      } catch (LinkageError e) {
        // One of its fields is of an optional dependency that is not there.
      }
    }
    return List.copyOf(near);
  }

  /** Returns the value of the constant that has a {@link Constant#name}. */
  static @Nullable Object named(String name, Codec codec) {
    int split = name.indexOf('#');
    String field = name.substring(split + 1);
    return KNOWN.get(codec.load(name.substring(0, split))).fields.stream()
        .filter(each -> each.getName().equals(field))
        .findFirst()
        .map(each -> PrivateAccess.read(PrivateAccess.open(each), null))
        .orElseThrow(() -> new CodecException("there is no constant " + name));
  }

  /** Returns the constants, of which a class that has never been used has none. */
  List<Constant> values() {
    List<Constant> known = values;
    if (known != null || !PrivateAccess.isInitialised(owner)) {
      return known == null ? List.of() : known;
    }
    List<Constant> found = new ArrayList<>();
    for (Field field : fields) {
      Object value = PrivateAccess.read(PrivateAccess.open(field), null);
      if (value != null
          && !(value instanceof String || value instanceof Enum || value instanceof Class)) {
        found.add(new Constant(field, value));
      }
    }
    values = found;
    return found;
  }
}
