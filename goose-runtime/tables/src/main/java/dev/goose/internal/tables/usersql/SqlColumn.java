package dev.goose.internal.tables.usersql;

import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import dev.goose.tables.TableException;
import java.util.regex.Pattern;

/**
 * A column of a user's query, read as a component. Its type may be another of the same family, as
 * SQL widens sums and ranks, so long as each value fits exactly.
 *
 * @param type DuckDB's name for the type that the query gives it
 */
record SqlColumn(Schema schema, Term.Field field, int position, String type) {
  private static final String UNTYPED = "\"NULL\"";
  private static final Pattern NUMBERS =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(.*\\)");
  private static final Pattern TEXTS = Pattern.compile("VARCHAR|ENUM\\(.*\\)");
  private static final Pattern DATES = Pattern.compile("DATE|TIMESTAMP(_\\w+)?");

  static SqlColumn of(Schema schema, String name, int position, String type) {
    Term.Field field = schema.field(name);
    boolean fits =
        switch (field.type().kind) {
          case TEXT, ENUM -> TEXTS.matcher(type).matches();
          case DATE, MONTH, TIMESTAMP -> DATES.matcher(type).matches();
          case BOOLEAN, INSTANT, TIME -> type.equals(field.type().sql);
          default -> NUMBERS.matcher(type).matches();
        };
    if (!fits && !type.equals(UNTYPED)) {
      throw new IllegalArgumentException(
          "%s.%s is %s, but the SQL gives it as %s. Cast it in the SQL."
              .formatted(schema, field, field.type(), type));
    }
    return new SqlColumn(schema, field, position, type);
  }

  static String alias(int position) {
    return "v" + position;
  }

  /** Returns SQL for the value, which fails where the component cannot hold it. */
  String value(Sql sql) {
    String given = alias(position);
    String value = Sql.tryCast(given, field.type());
    if (field.type() == ColumnType.MONTH) {
      value = Sql.cast("date_trunc('month', " + value + ")", field.type());
    }
    boolean same = field.type() != ColumnType.MONTH && type.equals(field.type().sql);
    if (!same && !type.equals(UNTYPED)) {
      value =
          "CASE WHEN try(cast_to_type(%1$s, %2$s)) IS NOT DISTINCT FROM %2$s THEN %1$s ELSE %3$s END"
              .formatted(value, given, fail(sql, given, "%s is not " + field.type().described()));
    }
    String advice = "it is null, which a primitive cannot hold. Declare it as " + field.type();
    return field.nullable() ? value : "coalesce(%s, %s)".formatted(value, fail(sql, "''", advice));
  }

  private String fail(Sql sql, String value, String cause) {
    return sql.fail(
        value,
        found -> {
          throw new TableException(
              "The SQL gives a row that does not fit %s.%s: %s."
                  .formatted(schema, field, cause.formatted(found)));
        });
  }
}
