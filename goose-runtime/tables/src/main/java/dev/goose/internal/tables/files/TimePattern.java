package dev.goose.internal.tables.files;

import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A {@code strptime} pattern that is applied strictly. Left to itself, DuckDB takes 24 for a year,
 * {@code BST} for Bangladesh and {@code epoch} for 1900, and drops whatever a type has no room for.
 */
public record TimePattern(String text) {
  private static final Pattern DIRECTIVE = Pattern.compile("%-?(.)");

  /** Throws if a pattern leaves part of every value to be guessed. */
  public static TimePattern of(String text, ColumnType type) {
    TimePattern pattern = new TimePattern(text);
    if (type != ColumnType.TIME && !pattern.has("YyGcx")) {
      throw new IllegalArgumentException(
          "The pattern '" + text + "' has no year. Write it as strptime does, such as %d/%m/%Y.");
    } else if (pattern.has("I") && !pattern.has("p")) {
      throw new IllegalArgumentException(
          "The pattern '" + text + "' has %I without %p. For hours from 0 to 23, use %H.");
    }
    return pattern;
  }

  /** Returns SQL for a cell's value, which is null unless the cell is exactly one of a type. */
  String parse(String cell, ColumnType type, Sql sql) {
    if (has("zZ") && type != ColumnType.INSTANT) {
      return Sql.cast("NULL", type);
    }
    String pattern = sql.bind(text);
    String parsed = "try_strptime(%s, %s)".formatted(cell, pattern);
    List<String> checks = new ArrayList<>(List.of("regexp_matches(" + cell + ", '\\d')"));
    if (has("YGcx")) {
      checks.add("year(" + parsed + ") >= 1000");
    }
    if (has("Z")) {
      checks.add("regexp_matches(" + cell + ", '(?i)UTC|GMT|[a-z]/[a-z]')");
    }
    if (text.matches("(%[YymdHMS])+")) {
      // With nothing between the parts, 2024111 could be in January or November.
      checks.add("strftime(%s, %s) = %s".formatted(parsed, pattern, cell));
    }
    if (type == ColumnType.MONTH || (type == ColumnType.DATE && has("HIMScX"))) {
      String unit = type == ColumnType.MONTH ? "month" : "day";
      checks.add("date_trunc('%s', %s) = %2$s".formatted(unit, parsed));
    }
    return "CASE WHEN %s THEN %s END"
        .formatted(
            String.join(" AND ", checks), Sql.cast(has("n") ? toMicros(parsed) : parsed, type));
  }

  /** Returns SQL that cuts a time in nanoseconds to a timestamp. DuckDB's cast would round it. */
  static String toMicros(String time) {
    return "make_timestamp(epoch_ns(%s) // 1000 - (epoch_ns(%1$s) %% 1000 < 0)::INTEGER)"
        .formatted(time);
  }

  /** Says what else a cell must be, besides having this form. */
  String advice(ColumnType type) {
    if (has("zZ") && type != ColumnType.INSTANT) {
      return " A %s cannot hold its zone; declare the component as Instant.".formatted(type);
    } else if (has("Z")) {
      return " A zone is UTC, GMT or a region such as Europe/London, as an abbreviation may stand for several.";
    } else if (type == ColumnType.DATE && has("HIMScX")) {
      return " A LocalDate can hold no time but midnight.";
    }
    return has("Y") ? " %Y is a year of four digits, and %y one of two." : "";
  }

  private boolean has(String directives) {
    return DIRECTIVE.matcher(text).results().anyMatch(it -> directives.contains(it.group(1)));
  }
}
