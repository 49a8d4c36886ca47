package dev.goose.internal.codec;

import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The objects in one class's {@code static final} fields. Code may compare with them by identity,
 * as with a marker for "no value", so a copy has to be the reader's own constant.
 */
final class StaticConstants {
  /** Ends the name of an object that a constant holds, where that is a collection or a map. */
  static final String MEMBER = "[]";

  private static final int MOST_MEMBERS = 1_000;

  /** One of them, or a member of one. */
  record Constant(Field field, Object value, boolean isMember) {
    /**
     * Returns the objects in it that have only their identity, if it is a small collection or map.
     */
    List<Object> members() {
      List<Object> members = new ArrayList<>();
      boolean holds =
          value instanceof Collection || value instanceof Map || value instanceof Object[];
      if (holds && !ClassShape.isJdk(field.getDeclaringClass())) {
        try {
          for (Collection<?> part : ClassShape.of(value).elements(value)) {
            if (part.size() <= MOST_MEMBERS) {
              part.stream().filter(StaticConstants::hasOnlyIdentity).forEach(members::add);
            }
          }
        } catch (ConcurrentModificationException e) {
          // Tasks are filling it, so it is no fixed set of constants.
        }
      }
      return members;
    }

    Constant member(Object member) {
      return new Constant(field, member, true);
    }

    /**
     * Returns whether its name is enough: the JDK's are the same everywhere, and so is a lambda.
     */
    boolean isKnownByName() {
      Class<?> type = value.getClass();
      return ClassShape.isJdk(field.getDeclaringClass())
          || (!isMember
              && type.isHidden()
              && ClassLayout.of(type).kind == ClassLayout.Kind.REFUSED);
    }

    String name() {
      return field.getDeclaringClass().getName() + "#" + field.getName() + (isMember ? MEMBER : "");
    }
  }

  private static final ClassValue<StaticConstants> KNOWN =
      new ClassValue<>() {
        @Override
        protected StaticConstants computeValue(Class<?> type) {
          return new StaticConstants(type);
        }
      };

  private final Class<?> owner;
  private final List<Field> fields = new ArrayList<>();
  private volatile @Nullable List<Constant> values;

  private StaticConstants(Class<?> owner) {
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
  static List<StaticConstants> near(Class<?> type) {
    Set<Class<?>> owners = new LinkedHashSet<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      owners.add(level);
      owners.add(level.getNestHost());
      if (!ClassShape.isJdk(level)) {
        owners.addAll(List.of(level.getInterfaces()));
        owners.addAll(List.of(level.getNestMembers()));
      }
    }
    List<StaticConstants> near = new ArrayList<>();
    for (Class<?> owner : owners) {
      try {
        StaticConstants constants = KNOWN.get(owner);
        if (!constants.fields.isEmpty()) {
          near.add(constants);
        }
      } catch (LinkageError e) {
        // One of its fields is of an optional dependency that is not there.
      }
    }
    return List.copyOf(near);
  }

  static StaticConstants of(Class<?> owner) {
    return KNOWN.get(owner);
  }

  /** Returns the constant that has a {@link Constant#name}, or all the members that do. */
  static List<Object> named(String name, Codec codec) {
    int split = name.indexOf('#');
    String wanted = name.substring(split + 1).replace(MEMBER, "");
    for (Field field : of(codec.load(name.substring(0, split))).fields) {
      if (field.getName().equals(wanted)) {
        Object value = PrivateAccess.read(PrivateAccess.open(field), null);
        return value == null
            ? List.of()
            : name.endsWith(MEMBER) ? new Constant(field, value, false).members() : List.of(value);
      }
    }
    throw new CodecException("there is no constant " + name);
  }

  private static boolean hasOnlyIdentity(@Nullable Object value) {
    return value != null
        && !ClassShape.isJdk(value.getClass())
        && !(value instanceof Enum)
        && !IterationOrder.hasOwnHashCode(value.getClass());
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
        found.add(new Constant(field, value, false));
      }
    }
    values = found;
    return found;
  }
}
