package dev.goose.internal.value;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.BaseStream;

/**
 * How to look inside the objects of one class, without running any of the user's code.
 *
 * @param fields the fields that refer to other objects, apart from those that the JDK declares
 * @param primitives likewise, the fields of primitive types
 * @param container whether it is, or extends, one of the JDK's collections or holders
 * @param opaque whether it may refer to objects that cannot be seen
 * @param flat whether all that its fields can refer to is plain values, such as strings
 * @param shallowBytes roughly what one instance occupies by itself
 */
public record ClassShape(
    List<Field> fields,
    List<Field> primitives,
    boolean container,
    boolean opaque,
    boolean flat,
    int shallowBytes) {
  private static final int HEADER_BYTES = 16;
  private static final ClassShape OPAQUE =
      new ClassShape(List.of(), List.of(), false, true, false, HEADER_BYTES);
  private static final List<Class<?>> CONTAINERS =
      List.of(Collection.class, Map.class, Map.Entry.class, Optional.class, AtomicReference.class);
  private static final List<Class<?>> HIDERS =
      List.of(Iterator.class, BaseStream.class, Future.class, AutoCloseable.class);

  private static final ClassValue<Boolean> TIED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          List<Class<?>> kinds =
              List.of(
                  Thread.class,
                  ThreadLocal.class,
                  ClassLoader.class,
                  Module.class,
                  Process.class,
                  FileDescriptor.class,
                  Closeable.class,
                  BaseStream.class,
                  Executor.class,
                  Reference.class,
                  AccessibleObject.class,
                  MethodHandle.class,
                  MethodHandles.Lookup.class,
                  ClassValue.class,
                  Proxy.class,
                  SecureRandom.class);
          if (isJdk(type)) {
            return isAny(type, kinds) || type.getName().startsWith("java.nio.Direct");
          }
          return isAny(type, kinds) || hasNativeState(type);
        }
      };

  private static final ClassValue<List<Field>> JDK_FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            if (isJdk(level)) {
              fields.addAll(declaredFields(level));
            }
          }
          fields.removeIf(
              field ->
                  Modifier.isTransient(field.getModifiers())
                      && Map.class.isAssignableFrom(field.getDeclaringClass())
                      && Collection.class.isAssignableFrom(field.getType()));
          return List.copyOf(fields);
        }
      };

  private static final ClassValue<ClassShape> KNOWN =
      new ClassValue<>() {
        @Override
        protected ClassShape computeValue(Class<?> type) {
          try {
            return dissect(type);
          } catch (LinkageError e) {
            // The type of one of its fields is an optional dependency that is not there.
            return OPAQUE;
          }
        }
      };

  /** Returns the anatomy of a value's class. */
  public static ClassShape of(Object value) {
    return KNOWN.get(value.getClass());
  }

  /** Returns the elements of a container or an array of objects; a map gives keys, then values. */
  public List<Collection<?>> elements(Object value) {
    if (value instanceof Object[] array) {
      return List.of(Arrays.asList(array));
    } else if (!container) {
      return List.of();
    } else if (value instanceof Collection<?> collection) {
      return List.of(collection);
    } else if (value instanceof Map<?, ?> map) {
      return List.of(map.keySet(), map.values());
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return List.of(Arrays.asList(entry.getKey(), entry.getValue()));
    } else if (value instanceof Optional<?> optional) {
      return List.of(optional.stream().toList());
    }
    return List.of(Arrays.asList(new Object[] {((AtomicReference<?>) value).get()}));
  }

  /** Returns the instance fields that a class itself declares, open and in order of name. */
  public static List<Field> declaredFields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        fields.add(PrivateAccess.open(field));
      }
    }
    fields.sort(Comparator.comparing(Field::getName));
    return fields;
  }

  /**
   * Returns the fields of a class that the JDK declares, which {@link #fields} leaves out, without
   * the views that a map makes of itself on demand.
   */
  public static List<Field> jdkFields(Class<?> type) {
    return JDK_FIELDS.get(type);
  }

  /** Returns whether the objects of a class stand for something that only their JVM has. */
  public static boolean isTiedToJvm(Class<?> type) {
    return TIED.get(type);
  }

  /** Returns whether a class, or one that it extends, declares a method of some name. */
  public static boolean declares(Class<?> type, String method) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      if (Arrays.stream(level.getDeclaredMethods())
          .anyMatch(each -> each.getName().equals(method))) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a class that is not the JDK's shows signs of state outside the heap. */
  public static boolean hasNativeState(Class<?> type) {
    try {
      for (Class<?> level = type;
          level != null && !isJdk(level) && !level.isRecord();
          level = level.getSuperclass()) {
        for (Method method : level.getDeclaredMethods()) {
          if (Modifier.isNative(method.getModifiers())) {
            return true;
          }
        }
        for (Field field : declaredFields(level)) {
          if (field.getType() == long.class
              && field.getName().matches("(?i).*handle|native.*|(.*c)?ptr")) {
            return true;
          }
        }
      }
    } catch (LinkageError e) {
      // It names an optional dependency that is not there.
    }
    return false;
  }

  private static ClassShape dissect(Class<?> type) {
    if (LoadedOnDemand.class.isAssignableFrom(type)) {
      return OPAQUE;
    }
    List<Field> fields = new ArrayList<>();
    List<Field> primitives = new ArrayList<>();
    Class<?> level = type;
    for (; level != null && !isJdk(level); level = level.getSuperclass()) {
      for (Field field : declaredFields(level)) {
        (field.getType().isPrimitive() ? primitives : fields).add(field);
      }
    }
    int bytes = HEADER_BYTES + Long.BYTES * (fields.size() + primitives.size());
    Class<?> base = level == null ? Object.class : level;
    // A user's class on AbstractList or AbstractMap keeps its elements in its own fields.
    boolean stateless = base != type && Modifier.isAbstract(base.getModifiers());
    boolean container = !stateless && isAny(base, CONTAINERS);
    boolean opaque = base.isHidden() || isAny(base, HIDERS);
    // The constants of an enum can refer to each other.
    boolean flat = !container && !type.isArray() && (base != Enum.class || fields.isEmpty());
    for (Field field : fields) {
      flat &= isPlain(field.getType());
    }
    return new ClassShape(
        List.copyOf(fields), List.copyOf(primitives), container, opaque, flat, bytes);
  }

  private static boolean isPlain(Class<?> type) {
    if (type.isArray()) {
      return type.getComponentType().isPrimitive();
    }
    return type.isEnum()
        || (isJdk(type) && Modifier.isFinal(type.getModifiers()) && !isAny(type, CONTAINERS));
  }

  private static boolean isAny(Class<?> type, List<Class<?>> kinds) {
    for (Class<?> kind : kinds) {
      if (kind.isAssignableFrom(type)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a class is one of the JDK's. */
  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }
}
