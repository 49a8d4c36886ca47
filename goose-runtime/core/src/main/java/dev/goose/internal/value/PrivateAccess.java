package dev.goose.internal.value;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the private state of any object, the JDK's own included. An exact copy needs
 * that, because constructors and {@code add} methods may change what they are given. This is the
 * only class that depends on the JDK's internals; it needs no flag, and prints no warning.
 */
public final class PrivateAccess {
  /** A method as bytecode names it. */
  public record MethodName(String owner, String name, String descriptor) {}

  /** Set up on first use, which a pipeline that neither caches nor travels seldom comes to. */
  private static final class Trusted {
    static final MethodHandles.Lookup LOOKUP;
    static final MethodHandle SET_ACCESSIBLE;
    static final MethodHandle ALLOCATE;
    static final MethodHandle NEEDS_INITIALISING;

    static {
      try {
        // The factory that the JDK exports for serialisation libraries can call any constructor.
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Class<?> lookup = MethodHandles.Lookup.class;
        Object constructor =
            factory
                .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(
                    factory.getMethod("getReflectionFactory").invoke(null),
                    lookup,
                    lookup.getDeclaredConstructor(Class.class, Class.class, int.class));
        int everyMode = -1;
        LOOKUP =
            (MethodHandles.Lookup)
                ((Constructor<?>) constructor).newInstance(Object.class, null, everyMode);
        SET_ACCESSIBLE =
            LOOKUP.findVirtual(
                AccessibleObject.class, "setAccessible0", methodType(boolean.class, boolean.class));
        Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
        Object unsafe = LOOKUP.findStatic(type, "getUnsafe", methodType(type)).invoke();
        ALLOCATE = LOOKUP.bind(unsafe, "allocateInstance", methodType(Object.class, Class.class));
        NEEDS_INITIALISING =
            LOOKUP.bind(unsafe, "shouldBeInitialized", methodType(boolean.class, Class.class));
      } catch (Throwable e) {
        throw failure(e);
      }
    }
  }

  private PrivateAccess() {}

  /** Makes a field or method usable by reflection, and returns it. */
  public static <T extends AccessibleObject> T open(T member) {
    try {
      if (!member.trySetAccessible()) {
        boolean unused =
            (boolean) Trusted.SET_ACCESSIBLE.invokeExact((AccessibleObject) member, true);
      }
      return member;
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /** Returns the value of a field that is open. */
  public static @Nullable Object read(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw failure(e);
    }
  }

  /** Returns the bits of a primitive field that is open. */
  public static long bits(Field field, Object owner) {
    try {
      Class<?> type = field.getType();
      if (type == double.class) {
        return Double.doubleToRawLongBits(field.getDouble(owner));
      } else if (type == float.class) {
        return Float.floatToRawIntBits(field.getFloat(owner));
      } else if (type == boolean.class) {
        return field.getBoolean(owner) ? 1 : 0;
      }
      return field.getLong(owner);
    } catch (IllegalAccessException e) {
      throw failure(e);
    }
  }

  /** Returns a handle that sets an instance field, even a record's. */
  public static MethodHandle setter(Field field) {
    try {
      return Trusted.LOOKUP.findSetter(field.getDeclaringClass(), field.getName(), field.getType());
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  /** Returns an instance whose fields are all zero, without running any constructor. */
  public static Object allocate(Class<?> type) {
    try {
      return (Object) Trusted.ALLOCATE.invokeExact(type);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /** Returns whether a class's static initialiser has run, without making it run. */
  public static boolean isInitialised(Class<?> type) {
    try {
      return !(boolean) Trusted.NEEDS_INITIALISING.invokeExact(type);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /** Returns every method that a class calls. For a lambda's class, its body is among them. */
  public static List<MethodName> methodsCalledBy(Class<?> type) {
    try {
      Object pool = open(Class.class.getDeclaredMethod("getConstantPool")).invoke(type);
      Method member = open(pool.getClass().getMethod("getMemberRefInfoAt", int.class));
      int size = (Integer) open(pool.getClass().getMethod("getSize")).invoke(pool);
      List<MethodName> called = new ArrayList<>();
      for (int i = 1; i < size; i++) {
        try {
          String[] parts = (String[]) member.invoke(pool, i);
          if (parts[2].startsWith("(")) {
            called.add(new MethodName(parts[0], parts[1], parts[2]));
          }
        } catch (InvocationTargetException notAMember) {
          // The pool also holds names, strings and numbers.
        }
      }
      return called;
    } catch (ReflectiveOperationException e) {
      throw failure(e);
    }
  }

  /** Returns how a lambda describes itself, or null if the object is no serialisable lambda. */
  public static @Nullable SerializedLambda describe(Object lambda) {
    try {
      Method describe = open(lambda.getClass().getDeclaredMethod("writeReplace"));
      return describe.invoke(lambda) instanceof SerializedLambda form ? form : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  private static Error failure(Throwable cause) {
    return cause instanceof Error error
        ? error
        : new LinkageError("GOOSE cannot look into values on Java " + Runtime.version(), cause);
  }
}
