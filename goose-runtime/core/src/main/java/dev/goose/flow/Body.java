package dev.goose.flow;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The code of a task. It is serialisable so that a lambda, with what it captures, can go to a
 * cluster.
 */
@FunctionalInterface
public interface Body extends Serializable {
  /** Computes the task's value, which may be null. */
  @Nullable Object run(Arguments in) throws Throwable;

  /** A body that only calls the method of its task's name, and that the processor writes. */
  interface Generated extends Body {
    /** Returns the class that declares the method. */
    Class<?> pipeline();
  }

  /** The code of a task that takes one value. */
  @FunctionalInterface
  interface OfOne<A, T> extends Serializable {
    @Nullable T apply(A a) throws Throwable;
  }

  /** The code of a task that takes two values. */
  @FunctionalInterface
  interface OfTwo<A, B, T> extends Serializable {
    @Nullable T apply(A a, B b) throws Throwable;
  }
}
