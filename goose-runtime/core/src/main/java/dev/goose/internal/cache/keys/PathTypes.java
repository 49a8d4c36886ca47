package dev.goose.internal.cache.keys;

import dev.goose.annotations.DataFile;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.ClassShape;
import java.io.File;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Whether the values of a type hold paths. */
enum PathTypes {
  NONE,

  /** The type is too general to tell, or is a table, so each value must be looked at. */
  PERHAPS,
  SOME;

  PathTypes or(PathTypes other) {
    return compareTo(other) < 0 ? other : this;
  }

  static PathTypes in(Type type) {
    return in(type, new HashSet<>());
  }

  private static PathTypes in(Type type, Set<Type> seen) {
    if (!seen.add(type)) {
      return NONE;
    } else if (type instanceof Class<?> plain) {
      return inClass(plain, seen);
    } else if (type instanceof ParameterizedType generic) {
      Class<?> raw = (Class<?>) generic.getRawType();
      Stream<Type> arguments = Stream.of(generic.getActualTypeArguments());
      if (Deferred.class.isAssignableFrom(raw)) {
        return PERHAPS;
      }
      return most(
          ClassShape.isJdk(raw) ? arguments : Stream.concat(arguments, Stream.of(raw)), seen);
    } else if (type instanceof GenericArrayType array) {
      return in(array.getGenericComponentType(), seen);
    } else if (type instanceof WildcardType wildcard) {
      return most(Stream.of(wildcard.getUpperBounds()), seen);
    }
    return PERHAPS;
  }

  private static PathTypes inClass(Class<?> type, Set<Type> seen) {
    if (Path.class.isAssignableFrom(type) || File.class.isAssignableFrom(type)) {
      return SOME;
    } else if (type.isArray()) {
      return in(type.getComponentType(), seen);
    } else if (type == DataFile.class) {
      return NONE;
    } else if (Deferred.class.isAssignableFrom(type)) {
      return PERHAPS;
    } else if (ClassShape.isJdk(type)) {
      boolean general =
          type == Object.class
              || type == Record.class
              || type.isInterface()
              || type.getTypeParameters().length > 0;
      return general ? PERHAPS : NONE;
    }
    List<Type> parts = new ArrayList<>();
    for (Class<?> level = type;
        level != null && !ClassShape.isJdk(level);
        level = level.getSuperclass()) {
      ClassShape.declaredFields(level).forEach(field -> parts.add(field.getGenericType()));
      if (level.getGenericSuperclass() instanceof ParameterizedType parent) {
        parts.add(parent);
      }
    }
    if (type.isSealed()) {
      parts.addAll(List.of(type.getPermittedSubclasses()));
    } else if (!Modifier.isFinal(type.getModifiers())) {
      parts.add(Object.class); // A subclass may hold anything.
    }
    return most(parts.stream(), seen);
  }

  private static PathTypes most(Stream<Type> types, Set<Type> seen) {
    return types.map(type -> in(type, seen)).reduce(NONE, PathTypes::or);
  }
}
