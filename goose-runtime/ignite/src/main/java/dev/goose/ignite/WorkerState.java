package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.code.ClassPath;
import dev.goose.code.StaticDigest;
import dev.goose.code.UnsureException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a worker's JVM read to tasks as their driver's does, or says how the two differ. */
final class WorkerState {
  /**
   * The digest that each static field had before any task ran here. What tasks have put in it
   * since, as in a table of remembered results, they would have put in the driver's too.
   */
  private static final ClassValue<Map<String, String>> FIRST_DIGESTS =
      new ClassValue<>() {
        @Override
        protected Map<String, String> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private WorkerState() {}

  /**
   * Takes on a driver's zone, locale and properties.
   *
   * @param running the states of the passes that are under way, which must not be disturbed
   */
  static void adopt(DriverState driver, List<DriverState> running, String worker) {
    for (DriverState other : running) {
      String conflict = conflict(driver, other);
      if (conflict != null) {
        throw new GooseException(
            "Worker '%s' is serving another run whose %s differs, and a JVM has only one. Run them in turn, or pass it as an input."
                .formatted(worker, conflict));
      }
    }
    if (!TimeZone.getDefault().getID().equals(driver.zone())) {
      TimeZone.setDefault(TimeZone.getTimeZone(driver.zone()));
    }
    if (!DriverState.localesNow().equals(driver.locales())) {
      Locale.setDefault(Locale.forLanguageTag(driver.locales().get(0)));
      Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag(driver.locales().get(1)));
      Locale.setDefault(Locale.Category.DISPLAY, Locale.forLanguageTag(driver.locales().get(2)));
    }
    if (driver.allProperties()) {
      DriverState.ownProperties().stream()
          .filter(name -> !driver.properties().containsKey(name))
          .forEach(System::clearProperty);
    }
    driver.properties().forEach((name, value) -> adopt(name, value, worker));
  }

  /** Checks what cannot be set. It may initialise the user's classes, and so take long. */
  static void check(DriverState driver, ClassLoader loader, String worker) {
    driver
        .variables()
        .forEach(
            (name, digest) -> {
              if (!digest.equals(DriverState.digestOfVariable(name))) {
                throw differs(
                    "The environment variable " + name,
                    worker,
                    "Set it alike on both, pass its value as an input, or read it in a @Resource.");
              }
            });
    driver.statics().forEach(field -> check(field, loader, worker));
  }

  private static void adopt(String property, @Nullable String value, String worker) {
    if (Objects.equals(value, System.getProperty(property))) {
      return;
    } else if (DriverState.isOfTheJvm(property)) {
      throw differs("The system property " + property, worker, "Pass its value as an input.");
    } else if (value == null) {
      System.clearProperty(property);
    } else {
      System.setProperty(property, value);
    }
  }

  private static void check(DriverState.StaticField wanted, ClassLoader loader, String worker) {
    Field field;
    DriverState.StaticField found;
    try {
      Class<?> owner = Class.forName(wanted.owner(), false, loader);
      field = owner.getDeclaredField(wanted.name());
      found = DriverState.StaticField.of(field, new ClassPath(owner));
    } catch (ReflectiveOperationException | UnsureException e) {
      throw new GooseException(
          "Worker '%s' cannot read %s.%s: %s"
              .formatted(worker, wanted.owner(), wanted.name(), e.getMessage()));
    }
    String first =
        FIRST_DIGESTS
            .get(field.getDeclaringClass())
            .computeIfAbsent(wanted.name(), n -> found.digest());
    if (!wanted.digest().equals(found.digest()) && !wanted.digest().equals(first)) {
      String values = " (" + wanted.shown() + " against " + found.shown() + ")";
      throw differs(
          "The static field "
              + StaticDigest.nameOf(field)
              + (wanted.shown().isEmpty() ? "" : values),
          worker,
          "Pass its value as an input.");
    }
  }

  private static @Nullable String conflict(DriverState one, DriverState other) {
    if (!one.zone().equals(other.zone())) {
      return "time zone";
    } else if (!one.locales().equals(other.locales())) {
      return "locale";
    }
    return Stream.of(one, other)
        .flatMap(state -> state.properties().keySet().stream())
        .filter(name -> reads(one, name) && reads(other, name))
        .filter(name -> !Objects.equals(one.properties().get(name), other.properties().get(name)))
        .map(name -> "system property " + name)
        .findFirst()
        .orElse(null);
  }

  private static boolean reads(DriverState state, String property) {
    return state.allProperties() || state.properties().containsKey(property);
  }

  private static GooseException differs(String what, String worker, String remedy) {
    return new GooseException(
        "%s, which a task reads, differs between the driver and worker '%s'. %s"
            .formatted(what, worker, remedy));
  }
}
