package dev.goose.internal.value;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Knows the values that never change, and whose identity no code has a reason to look at. */
public final class Immutables {
  private static final Set<Class<?>> OF_THE_JDK =
      Set.of(String.class, BigDecimal.class, BigInteger.class, UUID.class);

  private static final ClassValue<Boolean> KNOWN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isImmutable(type, new HashSet<>());
        }
      };

  private Immutables() {}

  /**
   * Returns whether a value is null, a number, text, a date, a path, an enum, or a record of those.
   */
  public static boolean includes(@Nullable Object value) {
    return value == null || KNOWN.get(value.getClass());
  }

  private static boolean isImmutable(Class<?> type, Set<Class<?>> met) {
    if (type.isRecord()) {
      return !met.add(type)
          || ClassShape.declaredFields(type).stream()
              .allMatch(field -> isImmutable(field.getType(), met));
    }
    return MethodType.methodType(type).unwrap().returnType().isPrimitive()
        || Enum.class.isAssignableFrom(type)
        || OF_THE_JDK.contains(type)
        || Path.class.isAssignableFrom(type)
        || (type.getPackageName().equals("java.time") && !Clock.class.isAssignableFrom(type));
  }
}
