package com.acme;

import static java.util.stream.Collectors.groupingBy;

import dev.goose.flow.Body;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.objectweb.asm.Type;

/** A user's code. It is outside GOOSE's packages, so a worker in this JVM loads its own copy. */
public final class Shop {
  /** The property whose value, a {@link Consumer}, hears of each driver that is deregistered. */
  public static final String ON_DEREGISTER = "goose.test.onDeregister";

  public static final Body FIND_DRIVER =
      in -> DriverManager.getDriver("jdbc:toy:orders").getClass().getSimpleName();

  /** Says where a library that the worker also has came from, and what it can find of itself. */
  public static final Body USE_LIBRARY =
      in ->
          String.join(
              " ",
              Type.getType(String.class).getInternalName(),
              Type.class.getClassLoader().getName(),
              Type.class.getPackage().getImplementationVersion(),
              "" + Type.class.getResourceAsStream("Opcodes.class").readAllBytes().length);

  public static final Body GROUP_BY_AISLE =
      in -> IntStream.range(0, 50).boxed().collect(groupingBy(item -> Aisle.values()[item % 8]));

  public static final Body COUNT_AISLES = in -> in.<Map<?, ?>>get(0).size();

  private enum Aisle {
    A,
    B,
    C,
    D,
    E,
    F,
    G,
    H
  }

  private Shop() {}

  /** Registers itself as it loads, as any database's driver does. */
  public static final class ToyDriver implements Driver {
    static {
      try {
        DriverManager.registerDriver(new ToyDriver(), ToyDriver::tellTest);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @SuppressWarnings("unchecked") // As the property's comment says.
    private static void tellTest() {
      if (System.getProperties().get(ON_DEREGISTER) instanceof Consumer<?> listener) {
        ((Consumer<ClassLoader>) listener).accept(ToyDriver.class.getClassLoader());
      }
    }

    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith("jdbc:toy:");
    }

    @Override
    public Connection connect(String url, Properties properties) {
      return null;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
      return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
      return 1;
    }

    @Override
    public int getMinorVersion() {
      return 0;
    }

    @Override
    public boolean jdbcCompliant() {
      return false;
    }

    @Override
    public Logger getParentLogger() {
      return Logger.getGlobal();
    }
  }
}
