package dev.goose.internal.remote.worker;

import dev.goose.internal.code.ClassPath;
import dev.goose.internal.code.StaticDigest;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.remote.protocol.DriverEnvironment;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives the static fields of one version of the user's code the values that a driver's have. */
final class WorkerStatics {
  private final ClassLoader loader;
  private final Codec codec;

  WorkerStatics(ClassLoader loader, Codec codec) {
    this.loader = loader;
    this.codec = codec;
  }

  /**
   * Sets what it can, and returns the name of a field that still differs, if one does. It may
   * initialise the user's classes, and so take long.
   *
   * @param inUse whether another run has this code, so that nothing may be set
   */
  @Nullable String adopt(List<DriverEnvironment.StaticField> fields, boolean inUse) {
    for (DriverEnvironment.StaticField wanted : fields) {
      try {
        Field field = Class.forName(wanted.owner(), false, loader).getDeclaredField(wanted.name());
        codec.keepConstantsOf(wanted.owner());
        boolean same = digestOf(field).equals(wanted.digest());
        if (!same && !inUse && wanted.value() != null) {
          set(PrivateAccess.open(field), codec.decode(wanted.value()));
          same = digestOf(field).equals(wanted.digest());
        }
        if (!same) {
          return StaticDigest.nameOf(field);
        }
      } catch (ReflectiveOperationException | UnsureException | CodecException e) {
        return "%s.%s (%s)".formatted(wanted.owner(), wanted.name(), e.getMessage());
      }
    }
    return null;
  }

  private static String digestOf(Field field) {
    return new StaticDigest(Hasher.checksum(), new ClassPath(field.getDeclaringClass()))
        .ofField(field);
  }

  @SuppressWarnings("unchecked") // It is given the contents of the same field on the driver.
  private static void set(Field field, @Nullable Object value) throws IllegalAccessException {
    Object own = field.get(null);
    try {
      if (!Modifier.isFinal(field.getModifiers())) {
        field.set(null, value);
      } else if (own instanceof Map<?, ?> map && value instanceof Map<?, ?> entries) {
        map.clear();
        ((Map<Object, Object>) map).putAll(entries);
      } else if (own instanceof Collection<?> all && value instanceof Collection<?> elements) {
        all.clear();
        ((Collection<Object>) all).addAll(elements);
      }
    } catch (UnsupportedOperationException e) {
      // It stays as it is, and the caller finds that it differs.
    }
  }
}
