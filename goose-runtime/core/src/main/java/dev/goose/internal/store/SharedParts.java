package dev.goose.internal.store;

import dev.goose.annotations.DataFile;
import dev.goose.internal.storage.Sizes;
import dev.goose.internal.value.Immutables;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Rules out, without walking two values, that they have an object in common. */
public final class SharedParts {
  /** The length from which it pays to size another value, to rule out that it holds an array. */
  private static final int LONG_ARRAY = 1 << 15;

  private SharedParts() {}

  /** Returns whether two values may have an object in common whose identity matters. */
  public static boolean mayExist(@Nullable Object one, @Nullable Object other) {
    if (isSelfContained(one) || isSelfContained(other)) {
      return false;
    }
    return one == other || (couldHold(one, other) && couldHold(other, one));
  }

  /** A data file is never copied by a spill. */
  private static boolean isSelfContained(@Nullable Object value) {
    return Immutables.includes(value) || value instanceof DataFile;
  }

  /** Returns false if the second is an array of numbers that the first cannot have in it. */
  private static boolean couldHold(@Nullable Object holder, @Nullable Object array) {
    if (!isPrimitiveArray(array)) {
      return true;
    }
    int length = Array.getLength(array);
    return !isPrimitiveArray(holder) && (length < LONG_ARRAY || !(Sizes.of(holder) < length));
  }

  private static boolean isPrimitiveArray(@Nullable Object value) {
    return value != null && value.getClass().isArray() && !(value instanceof Object[]);
  }
}
