package dev.goose.flow;

import dev.goose.annotations.Scratch;
import dev.goose.annotations.TaskContext;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The code of a task. It is serialisable so that a lambda, with what it captures, can go to a
 * cluster.
 */
@FunctionalInterface
public interface Body extends Serializable {
  /** Computes the task's value, which may be null. */
  @Nullable Object run(Arguments in) throws Throwable;

  /**
   * Generated code that calls some of a pipeline's methods.
   *
   * @hidden
   */
  interface Methods extends Serializable {
    /** Calls the method of a given name, with the values of its arguments. */
    @Nullable Object call(String method, @Nullable Object[] values, Arguments arguments)
        throws Throwable;
  }

  /**
   * A body that the processor wrote, which only calls the method of its task's name.
   *
   * @param pipeline the class that declares the method
   * @param method the name of the task, resource or component
   * @hidden
   */
  record Generated(Class<?> pipeline, Methods methods, String method) implements Body {
    /** Returns the name that a task's method has for one of its arguments, if that is recorded. */
    public @Nullable String parameterName(String task, int position) {
      var marked =
          methods
              .getClass()
              .getNestHost()
              .getAnnotation(dev.goose.annotations.internal.Generated.class);
      Optional<Method> declared =
          Stream.of(pipeline.getDeclaredMethods())
              .filter(each -> each.getName().equals(task))
              .findFirst();
      if (marked == null || declared.isEmpty()) {
        return null;
      }
      Class<?>[] types = declared.get().getParameterTypes();
      return Stream.of(marked.signatures())
          .map(signature -> signature.split(" ", -1))
          .filter(words -> words[0].equals(task) && words.length == types.length + 1)
          .flatMap(
              words ->
                  IntStream.range(0, types.length)
                      .filter(i -> types[i] != TaskContext.class && types[i] != Scratch.class)
                      .mapToObj(i -> words[i + 1]))
          .skip(position)
          .findFirst()
          .orElse(null);
    }

    @Override
    public @Nullable Object run(Arguments in) throws Throwable {
      @Nullable Object[] values = new Object[in.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = in.get(i);
      }
      try {
        return methods.call(method, values, in);
      } catch (NullPointerException e) {
        StackTraceElement[] frames = e.getStackTrace();
        boolean unboxing =
            frames.length > 0 && frames[0].getClassName().equals(methods.getClass().getName());
        throw unboxing
            ? new NullPointerException(
                "It was given null for a primitive; take the boxed type instead")
            : e;
      }
    }
  }

  /** The code of a task that takes one value. */
  @FunctionalInterface
  interface OfOne<A, T> extends Serializable {
    /** Computes the task's value. */
    @Nullable T apply(A a) throws Throwable;
  }

  /** The code of a task that takes two values. */
  @FunctionalInterface
  interface OfTwo<A, B, T> extends Serializable {
    /** Computes the task's value. */
    @Nullable T apply(A a, B b) throws Throwable;
  }
}
