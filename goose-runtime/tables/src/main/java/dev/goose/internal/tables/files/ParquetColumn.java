package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * How a column of a Parquet file becomes a component's values. A value is checked only where the
 * file's type leaves room for doubt, since a check keeps filters from skipping row groups.
 *
 * @param type the file's type, as {@link ParquetFooter} names it
 */
record ParquetColumn(Term.Field field, int position, String type, boolean mayBeNull) {
  private static final String ONLY_NULLS = "\"NULL\"";
  private static final Pattern NUMBER =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*");
  private static final List<String> WIDENING = List.of("TINYINT", "SMALLINT", "INTEGER", "BIGINT");

  /** Stops a query at a row, given SQL for a value and what to say of that. */
  interface Failure extends BiFunction<String, UnaryOperator<String>, String> {}

  /** Returns whether some values of the file's type are values of the component's. */
  boolean mayFit() {
    return alwaysFits(field.type())
        || switch (field.type().kind) {
          case TEXT -> type.equals("BLOB");
          case ENUM -> isText();
          case MONTH -> isText() || isLocalTimestamp();
          case DATE, TIMESTAMP -> isLocalTimestamp();
          case BOOLEAN, INSTANT, TIME -> false;
          default -> NUMBER.matcher(type).matches();
        };
  }

  /** Returns the type that a component should have, if any would do. */
  Optional<ColumnType> suitableType() {
    return ColumnType.BUILT_IN.stream()
        .filter(this::alwaysFits)
        .findFirst()
        .or(() -> Optional.ofNullable(NUMBER.matcher(type).matches() ? ColumnType.DECIMAL : null))
        .or(() -> Optional.ofNullable(type.equals("BLOB") ? ColumnType.TEXT : null));
  }

  /** Returns SQL for the value, or null, of a column that goes by some name. */
  String value(String name, Sql sql, Failure failure) {
    ColumnType wanted = field.type();
    String stored =
        switch (type) {
          case "TIMESTAMP_NS", "TIMESTAMPTZ_NS" -> TimePattern.toMicros(name);
          case "TIME_NS" -> "TIME '00:00' + to_microseconds(epoch_ns(" + name + ") // 1000)";
          case "BLOB" -> "try(decode(" + name + "))";
          default -> name;
        };
    if (alwaysFits(wanted)) {
      return Sql.cast(stored, wanted);
    }
    String value;
    String exact;
    if (isText()) {
      value =
          wanted == ColumnType.TEXT
              ? stored
              : new CsvColumn(stored, field, CsvOptions.STANDARD, false).parsed(sql);
      exact = "%s IS NOT NULL OR %s IS NULL".formatted(value, name);
    } else {
      value = Sql.tryCast(wanted == ColumnType.MONTH ? monthOf(stored) : stored, wanted);
      exact =
          "TRY_CAST(%s AS %s) IS NOT DISTINCT FROM %s"
              .formatted(value, isLocalTimestamp() ? "TIMESTAMP" : type, stored);
    }
    String expected = wanted == ColumnType.TEXT ? "UTF-8 text" : wanted.described();
    return "CASE WHEN %s THEN %s ELSE %s END"
        .formatted(exact, value, failure.apply(name, found -> found + " is not " + expected));
  }

  /** Returns whether every value of the file's type is one of another, once cut to microseconds. */
  private boolean alwaysFits(ColumnType wanted) {
    return type.equals(ONLY_NULLS)
        || switch (wanted.kind) {
          case BYTE, SHORT, INT, LONG ->
              WIDENING.contains(type) && WIDENING.indexOf(type) <= WIDENING.indexOf(wanted.sql);
          case DOUBLE -> isOneOf("FLOAT", "DOUBLE");
          case TEXT -> isOneOf("VARCHAR", "UUID", "JSON");
          // INT96 does not say whether it is in UTC. Spark's is, and pandas' may not be.
          case TIMESTAMP ->
              isOneOf("TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS", "INT96");
          case INSTANT -> isOneOf("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS", "INT96");
          case TIME -> isOneOf("TIME", "TIME_NS", "TIME WITH TIME ZONE");
          case MONTH, ENUM -> false;
          default -> type.equals(wanted.sql);
        };
  }

  private boolean isOneOf(String... types) {
    return List.of(types).contains(type);
  }

  private boolean isText() {
    return isOneOf("VARCHAR", "BLOB");
  }

  private boolean isLocalTimestamp() {
    return type.equals("DATE") || alwaysFits(ColumnType.TIMESTAMP);
  }

  private static String monthOf(String time) {
    return "date_trunc('month', " + time + ")";
  }
}
