package dev.goose.internal.remote.worker;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * Registers the JDBC drivers of each program that a worker loads. {@link DriverManager} looks for
 * drivers only once in a JVM's life, so it would know only those of the first.
 */
final class JdbcDrivers {
  /** A list of services that cannot be read fails in the same way each time. */
  private static final int MOST_FAULTS = 20;

  private JdbcDrivers() {}

  /** Loads each driver, which registers it. One that will not load is passed over. */
  static void register(ClassLoader loader) {
    Iterator<Driver> drivers = ServiceLoader.load(Driver.class, loader).iterator();
    for (int faults = 0; faults < MOST_FAULTS; faults++) {
      try {
        drivers.forEachRemaining(loaded -> {});
        return;
      } catch (ServiceConfigurationError | LinkageError e) {
        System.getLogger("dev.goose").log(System.Logger.Level.DEBUG, "Skipped a JDBC driver", e);
      }
    }
  }

  /**
   * Deregisters the drivers of this class's loader. The manager shows a caller no others, so {@link
   * UserLoader} calls this on a copy of the class that it has defined itself.
   */
  static void deregisterOwn() throws SQLException {
    // Listing them loads this loader's namesakes of other loaders' drivers, which then register.
    var unused = DriverManager.getDrivers();
    for (Driver driver : Collections.list(DriverManager.getDrivers())) {
      if (JdbcDrivers.class.getClassLoader().equals(driver.getClass().getClassLoader())) {
        DriverManager.deregisterDriver(driver);
      }
    }
  }
}
