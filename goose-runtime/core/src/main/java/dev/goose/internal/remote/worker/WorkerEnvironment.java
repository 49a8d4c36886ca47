package dev.goose.internal.remote.worker;

import dev.goose.GooseException;
import dev.goose.internal.remote.protocol.DriverEnvironment;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a worker's JVM read to tasks as their driver's does, or says how the two differ. */
final class WorkerEnvironment {
  private WorkerEnvironment() {}

  /**
   * Takes on a driver's zone, locale and properties, and checks its variables.
   *
   * @param running the states of the passes that are under way, which must not be disturbed
   */
  static void adopt(DriverEnvironment driver, List<DriverEnvironment> running, String worker) {
    checkVariables(driver, worker);
    for (DriverEnvironment other : running) {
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
    if (!DriverEnvironment.localesNow().equals(driver.locales())) {
      Locale.setDefault(Locale.forLanguageTag(driver.locales().get(0)));
      Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag(driver.locales().get(1)));
      Locale.setDefault(Locale.Category.DISPLAY, Locale.forLanguageTag(driver.locales().get(2)));
    }
    if (driver.allProperties()) {
      DriverEnvironment.ownProperties().stream()
          .filter(name -> !driver.properties().containsKey(name))
          .forEach(System::clearProperty);
    }
    driver.properties().forEach((name, value) -> adopt(name, value, worker));
  }

  /** Checks the environment, which cannot be set. */
  private static void checkVariables(DriverEnvironment driver, String worker) {
    driver
        .variables()
        .forEach(
            (name, digest) -> {
              if (!digest.equals(DriverEnvironment.digestOfVariable(name))) {
                throw differs(
                    "The environment variable " + name,
                    worker,
                    "Set it alike on both, pass its value as an input, or read it in a @Resource.");
              }
            });
  }

  private static void adopt(String property, @Nullable String value, String worker) {
    if (Objects.equals(value, System.getProperty(property))) {
      return;
    } else if (DriverEnvironment.isOfTheJvm(property)) {
      throw differs("The system property " + property, worker, "Pass its value as an input.");
    } else if (value == null) {
      System.clearProperty(property);
    } else {
      System.setProperty(property, value);
    }
  }

  private static @Nullable String conflict(DriverEnvironment one, DriverEnvironment other) {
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

  private static boolean reads(DriverEnvironment state, String property) {
    return state.allProperties() || state.properties().containsKey(property);
  }

  /** Throws if it is given the name of a static field that differs. */
  static void refuseStatic(@Nullable String field, String worker) {
    if (field != null) {
      throw differs("The static field " + field, worker, "Pass its value as an input.");
    }
  }

  private static GooseException differs(String what, String worker, String remedy) {
    return new GooseException(
        "%s, which a task reads, differs between the driver and worker '%s'. %s"
            .formatted(what, worker, remedy));
  }
}
