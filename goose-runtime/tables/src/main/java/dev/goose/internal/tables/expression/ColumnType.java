package dev.goose.internal.tables.expression;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * A Java type that a column may have, and how its values pass to DuckDB and back. There is one
 * instance for each type, so {@code ==} compares them.
 */
public final class ColumnType {
  /** What to switch on. Every enum class has a type of its own, of the kind {@code ENUM}. */
  public enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    TEXT,
    DATE,
    TIMESTAMP,
    INSTANT,
    MONTH,
    TIME,
    ENUM
  }

  public static final ColumnType BOOLEAN =
      new ColumnType(Kind.BOOLEAN, "BOOLEAN", Boolean.class, boolean.class);
  static final ColumnType BYTE = new ColumnType(Kind.BYTE, "TINYINT", Byte.class, byte.class);
  static final ColumnType SHORT = new ColumnType(Kind.SHORT, "SMALLINT", Short.class, short.class);
  public static final ColumnType INT =
      new ColumnType(Kind.INT, "INTEGER", Integer.class, int.class);
  public static final ColumnType LONG = new ColumnType(Kind.LONG, "BIGINT", Long.class, long.class);
  public static final ColumnType FLOAT =
      new ColumnType(Kind.FLOAT, "FLOAT", Float.class, float.class);
  public static final ColumnType DOUBLE =
      new ColumnType(Kind.DOUBLE, "DOUBLE", Double.class, double.class);
  public static final ColumnType DECIMAL =
      new ColumnType(Kind.DECIMAL, "DECIMAL(38,10)", BigDecimal.class);
  public static final ColumnType TEXT = new ColumnType(Kind.TEXT, "VARCHAR", String.class);
  public static final ColumnType DATE = new ColumnType(Kind.DATE, "DATE", LocalDate.class);
  public static final ColumnType TIMESTAMP =
      new ColumnType(Kind.TIMESTAMP, "TIMESTAMP", LocalDateTime.class);
  public static final ColumnType INSTANT =
      new ColumnType(Kind.INSTANT, "TIMESTAMP WITH TIME ZONE", Instant.class);

  /** DuckDB holds a month as its first day. */
  public static final ColumnType MONTH = new ColumnType(Kind.MONTH, "DATE", YearMonth.class);

  public static final ColumnType TIME = new ColumnType(Kind.TIME, "TIME", LocalTime.class);

  /** Every type but those of enums. */
  public static final List<ColumnType> BUILT_IN =
      List.of(
          BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL, TEXT, DATE, TIMESTAMP, INSTANT,
          MONTH, TIME);

  public static final int DECIMAL_PLACES = 10;
  public static final int DECIMAL_DIGITS = 38;
  private static final int MOST_CONSTANTS_SHOWN = 12;

  private static final ClassValue<ColumnType> ENUMS =
      new ClassValue<>() {
        @Override
        protected ColumnType computeValue(Class<?> type) {
          // DuckDB orders these as they are declared, as Java does. A Java name has no quotes.
          String names = constantsOf(type).map(Enum::name).collect(joining("', '", "'", "'"));
          return new ColumnType(Kind.ENUM, "ENUM(" + names + ")", type);
        }
      };

  public final Kind kind;
  public final String sql;

  /** An enum's constants, in order. Other types have none. */
  public final List<Enum<?>> constants;

  private final Class<?> boxed;
  private final Class<?> plain;

  private ColumnType(Kind kind, String sql, Class<?> type) {
    this(kind, sql, type, type);
  }

  private ColumnType(Kind kind, String sql, Class<?> boxed, Class<?> plain) {
    this.kind = kind;
    this.sql = sql;
    this.boxed = boxed;
    this.plain = plain;
    constants = kind == Kind.ENUM ? constantsOf(boxed).toList() : List.of();
  }

  public static Optional<ColumnType> of(Class<?> type) {
    return type.isEnum()
        ? Optional.of(ENUMS.get(type))
        : BUILT_IN.stream().filter(it -> it.boxed == type || it.plain == type).findFirst();
  }

  public boolean isWhole() {
    return this == BYTE || this == SHORT || this == INT || this == LONG;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  public boolean isNumber() {
    return Number.class.isAssignableFrom(boxed);
  }

  /** Returns the constant of a name, or else the only one that matches as a column's name would. */
  public Optional<Enum<?>> constant(String name) {
    List<Enum<?>> found = constants.stream().filter(it -> it.name().equals(name)).toList();
    if (found.isEmpty()) {
      String plain = Header.plain(name);
      found = constants.stream().filter(it -> Header.plain(it.name()).equals(plain)).toList();
    }
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** Spells a value so that DuckDB's cast gives it back. */
  public String format(Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof YearMonth month) {
      return month.atDay(1).toString();
    }
    if (!(value instanceof BigDecimal decimal)) {
      return value.toString();
    }
    BigDecimal least = decimal.stripTrailingZeros();
    if (least.scale() > DECIMAL_PLACES
        || least.precision() - least.scale() > DECIMAL_DIGITS - DECIMAL_PLACES) {
      throw new IllegalArgumentException(decimal + " is not " + described());
    }
    return least.toPlainString();
  }

  /** Returns the type in which values from the heap are handed over. */
  public ColumnType appendedAs() {
    return plain.isPrimitive() ? this : TEXT;
  }

  public void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
    if (value == null) {
      appender.appendNull();
      return;
    }
    switch (kind) {
      case BOOLEAN -> appender.append((boolean) value);
      case BYTE -> appender.append((byte) value);
      case SHORT -> appender.append((short) value);
      case INT -> appender.append((int) value);
      case LONG -> appender.append((long) value);
      case FLOAT -> appender.append((float) value);
      case DOUBLE -> appender.append((double) value);
      default -> appender.append(format(value));
    }
  }

  /**
   * Returns SQL for the form that {@link #read} takes. JDBC's own times depend on the JVM's zone.
   */
  public String fetch(String column) {
    return switch (kind) {
      case DATE, MONTH -> column + " - DATE '1970-01-01'";
      case TIMESTAMP, INSTANT, TIME -> "epoch_us(" + column + ")";
      case ENUM -> "enum_code(CAST(" + column + " AS " + sql + "))::INTEGER";
      default -> column;
    };
  }

  public @Nullable Object read(ResultSet row, int position) throws SQLException {
    Object value = row.getObject(position);
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case DECIMAL -> {
        BigDecimal least = ((BigDecimal) value).stripTrailingZeros();
        yield least.scale() < 0 ? least.setScale(0) : least;
      }
      case DATE -> LocalDate.ofEpochDay((Long) value);
      case TIMESTAMP -> LocalDateTime.ofInstant(instant((Long) value), ZoneOffset.UTC);
      case INSTANT -> instant((Long) value);
      case MONTH -> YearMonth.from(LocalDate.ofEpochDay((Long) value));
      case TIME -> LocalTime.MIDNIGHT.plus((Long) value, ChronoUnit.MICROS);
      case ENUM -> constants.get((Integer) value);
      default -> value;
    };
  }

  /** Says what a value of this type is, to follow "is not". */
  public String described() {
    return switch (kind) {
      case BOOLEAN -> "true or false";
      case BYTE, SHORT, INT, LONG -> "a whole number within the range of " + plain;
      case FLOAT, DOUBLE -> "a number within the range of " + plain;
      case DECIMAL ->
          "a number with at most %d digits before the point and %d after"
              .formatted(DECIMAL_DIGITS - DECIMAL_PLACES, DECIMAL_PLACES);
      case TEXT -> "text";
      case DATE -> "a date, such as 2024-12-31";
      case TIMESTAMP -> "a time without a zone, such as 2024-12-31 23:59:00";
      case INSTANT -> "a time with a zone, such as 2024-12-31T23:59:00Z";
      case MONTH -> "a month, such as 2024-12";
      case TIME -> "a time of day, such as 23:59:00";
      case ENUM ->
          "a constant of %s (%s%s)"
              .formatted(
                  this,
                  constants.stream()
                      .limit(MOST_CONSTANTS_SHOWN)
                      .map(Enum::name)
                      .collect(joining(", ")),
                  constants.size() > MOST_CONSTANTS_SHOWN ? " and more" : "");
    };
  }

  @Override
  public String toString() {
    return boxed.getSimpleName();
  }

  private static Stream<Enum<?>> constantsOf(Class<?> type) {
    return Stream.of(type.getEnumConstants()).map(constant -> (Enum<?>) constant);
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
