package dev.goose.internal.tables.files;

import static java.util.stream.Collectors.joining;

import dev.goose.internal.csv.CsvRow;
import dev.goose.internal.csv.DecimalMark;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Header;
import dev.goose.internal.tables.expression.Schema;
import dev.goose.internal.tables.expression.Term;
import java.util.List;
import java.util.Optional;

/**
 * How one column's text becomes values. DuckDB's own casts would round 1.5 to a whole number, read
 * 1_5 as 15, take 01-02-03 for the year 1 and drop a zone, so each is accepted only where it loses
 * nothing.
 *
 * @param name the column's alias in the scan
 * @param padded whether spaces around text are layout
 */
record CsvColumn(String name, Term.Field field, CsvOptions format, boolean padded) {
  private static final int LONGEST_SHOWN = 60;
  private static final String MONTH = "\\d{4}[-/]\\d\\d?";
  private static final String DAY = MONTH + "[-/]\\d\\d?";
  private static final String TIME = "([01]?\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d+)?)?";
  private static final String TIME_AFTER_DAY = "[ T](" + TIME + "|24:00(:00)?)";
  private static final String ZONE = "(Z| UTC|[+-][01]\\d(:?[0-5]\\d)?)";
  private static final String GROUPED = "[-+]?\\d{1,3}((,\\d{3})+\\.\\d+|(\\pZ\\d{3})+(\\.\\d+)?)";
  private static final List<String> NAMED_DAYS =
      List.of("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y");
  private static final String SPACES =
      CsvRow.SPACES.chars().mapToObj(space -> "chr(" + space + ")").collect(joining(" || "));

  /** Returns SQL for whether a cell starts as a blank one does, which is quick to find. */
  static String mayBeBlank(String cell) {
    return "(%s IS NULL OR %1$s < '!' OR starts_with(%1$s, chr(160)))".formatted(cell);
  }

  /** Returns SQL for whether some cells are all blank. */
  static String areBlank(List<String> cells) {
    return "CASE WHEN %s THEN %s ELSE false END"
        .formatted(
            mayBeBlank(cells.get(0)),
            cells.stream().map(CsvColumn::isBlank).collect(joining(" AND ")));
  }

  /** Returns DuckDB's cast of the cell, under an alias, if {@link #value} needs it. */
  Optional<String> cast() {
    return isPlain().map(unused -> Sql.tryCast(name, field.type()) + " AS " + castName());
  }

  /**
   * As {@link #value}, but it may report any cell that is not spelt in the usual way. That is far
   * less for DuckDB to plan.
   */
  String usualValue(Sql sql, Sql.Check refusal, Sql.Check unusual) {
    return isPlain()
        .map(
            plain ->
                "CASE WHEN %s%s THEN %s ELSE %s END"
                    .formatted(
                        plain,
                        field.nullable() ? " OR " + name + " IS NULL" : "",
                        castName(),
                        sql.fail("''", unusual)))
        .orElseGet(() -> value(sql, refusal));
  }

  /** Returns SQL for the value, which reports the text of a cell that has none. */
  String value(Sql sql, Sql.Check refusal) {
    String listed =
        format.nullWords().isEmpty()
            ? "false"
            : "list_contains(%s, %s)"
                .formatted(sql.bind(format.nullWords().toArray(String[]::new)), trimmed(name));
    if (field.type() == ColumnType.TEXT) {
      return "CASE WHEN %s THEN NULL ELSE %s END"
          .formatted(listed, padded ? "nullif(" + trimmed(name) + ", '')" : name);
    }
    String failure = sql.fail(name, refusal);
    String checked =
        "coalesce(CASE WHEN NOT %s THEN %s END, %s)"
            .formatted(
                listed,
                parsed(sql),
                field.nullable()
                    ? "CASE WHEN %s OR %s THEN NULL ELSE %s END"
                        .formatted(isBlank(name), listed, failure)
                    : failure);
    return isPlain()
        .map(plain -> "CASE WHEN %s THEN %s ELSE %s END".formatted(plain, castName(), checked))
        .orElse(checked);
  }

  /** Returns SQL for the value of a cell of any type but text, or null if it has none. */
  String parsed(Sql sql) {
    ColumnType type = field.type();
    String text = trimmed(name);
    Optional<TimePattern> pattern = format.patternOf(type);
    if (pattern.isPresent()) {
      return pattern.get().parse(text, type, sql);
    }
    return switch (type.kind) {
      case BOOLEAN -> Sql.tryCast(text, type);
      case DATE ->
          orByMonthName(shaped(text, DAY + "([ T]00:00(:00(\\.0+)?)?)?", text), List.of(""), sql);
      case TIMESTAMP ->
          orByMonthName(
              shaped(text, DAY + "(" + TIME_AFTER_DAY + ")?", text),
              List.of("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f"),
              sql);
      case INSTANT -> shaped(text, DAY + TIME_AFTER_DAY + ZONE, text);
      case TIME -> shaped(text, TIME, text);
      case MONTH ->
          shaped(
              text,
              MONTH + "([-/]0?1)?",
              "replace(regexp_extract(%s, '%s'), '/', '-') || '-1'".formatted(text, MONTH));
      case ENUM -> constant(text, sql);
      default -> number();
    };
  }

  /** Returns whether a cell was refused only because the decimal mark is not known. */
  boolean isAmbiguous(String text) {
    return field.type().isNumber()
        && !format.knowsDecimalMark()
        && DecimalMark.POINT.isAmbiguousIn(text.strip());
  }

  /** Says why a cell has no value, and what to do. */
  String errorMessage(String text, Schema schema) {
    String cell = text.strip();
    if (CsvRow.isBlank(cell) || format.nullWords().contains(cell)) {
      return schema.refusalOfNull(field);
    }
    String shown = cell.length() > LONGEST_SHOWN ? cell.substring(0, LONGEST_SHOWN) + "..." : cell;
    String expected =
        format
            .patternOf(field.type())
            .map(pattern -> "a %s of the form %s".formatted(field.type(), pattern.text()))
            .orElse(field.type().described());
    return isAmbiguous(cell)
        ? "'%s' is between semicolons, so its point may mark thousands, and no other number in this file tells. If it is a decimal point, say so with CsvFormat.decimalPoint."
            .formatted(cell)
        : "'%s' is not %s.%s".formatted(shown, expected, advice(cell));
  }

  private String advice(String cell) {
    Optional<TimePattern> pattern = format.patternOf(field.type());
    if (cell.matches("(?i)#?n/?a|null|none|nil|nan|nat|\\\\N|[-?.]")) {
      return " If it means null, say so with CsvFormat.nulls.";
    } else if (pattern.isPresent()) {
      return pattern.get().advice(field.type());
    } else if (field.type().isNumber()) {
      return numberAdvice(cell);
    }
    String option =
        switch (field.type().kind) {
          case DATE -> "dates";
          case TIMESTAMP, INSTANT -> "times";
          case MONTH -> "months";
          case TIME -> "timesOfDay";
          default -> "";
        };
    if (!option.isEmpty() && cell.matches("\\d\\d?[-./]\\d\\d?[-./]\\d.*")) {
      return " Files differ on whether the day or the month comes first; give a pattern to CsvFormat.%s."
          .formatted(option);
    }
    return option.isEmpty()
        ? ""
        : " For another spelling, give a pattern to CsvFormat." + option + ".";
  }

  private String numberAdvice(String cell) {
    if (format.hasDecimalComma()) {
      return cell.contains(".")
          ? " With a decimal comma, a point may only mark thousands before it."
          : "";
    }
    return cell.matches("[-+]?[\\d.,\\h]*,\\d+")
        ? " If that is a decimal comma, say so with CsvFormat.decimalComma; a mark for thousands must be left out."
        : "";
  }

  /** Returns a quick test that a cell is spelt in the usual way, so that its cast is right. */
  private Optional<String> isPlain() {
    if (!format.nullWords().isEmpty() || format.patternOf(field.type()).isPresent()) {
      return Optional.empty();
    }
    String speltAlike = Sql.cast(castName(), ColumnType.TEXT) + " = " + name;
    return Optional.ofNullable(
        switch (field.type().kind) {
          case BYTE, SHORT, INT, LONG -> speltAlike;
          case DATE -> speltAlike + " AND strlen(" + name + ") = 10";
          case FLOAT, DOUBLE ->
              format.hasDecimalComma()
                  ? null
                  : "isfinite(%s) AND %s >= '-' AND NOT contains(%2$s, '_')%s"
                      .formatted(
                          castName(),
                          name,
                          format.knowsDecimalMark() ? "" : " AND " + name + " NOT LIKE '%.___'");
          default -> null;
        });
  }

  private String castName() {
    return name + "_cast";
  }

  /** Marks for thousands are taken out where they cannot be decimal ones: spaces, or before one. */
  private String number() {
    boolean comma = format.hasDecimalComma();
    String text = comma ? "translate(" + name + ", ',.', '.,')" : name;
    String grouped =
        "CASE WHEN regexp_full_match(%s, '%s') THEN %s END"
            .formatted(
                trimmed(text), GROUPED, number("regexp_replace(" + text + ", '[,\\pZ]', '', 'g')"));
    String value = "coalesce(%s, %s)".formatted(number(text), grouped);
    return format.knowsDecimalMark()
        ? value
        : "CASE WHEN NOT regexp_full_match(%s, '%s') THEN %s END"
            .formatted(trimmed(name), DecimalMark.POINT.ambiguousPattern(), value);
  }

  private String number(String text) {
    String value = Sql.tryCast(text, field.type());
    String real = Sql.tryCast(text, ColumnType.DOUBLE);
    String exact =
        switch (field.type().kind) {
          case FLOAT, DOUBLE ->
              "isfinite(%s) OR NOT regexp_matches(%s, '\\d')".formatted(value, text);
          case DECIMAL ->
              "NOT regexp_matches(%s, '\\.\\d{%s}0*[1-9]') AND (NOT contains(lower(%1$s), 'e') OR %s = %s)"
                  .formatted(
                      text,
                      ColumnType.DECIMAL_PLACES,
                      Sql.tryCast(value + "::VARCHAR", ColumnType.DOUBLE),
                      real);
          // A double is quicker, but a large one has no room for a fraction.
          default ->
              "CASE WHEN abs(%s) < 1e10 THEN %s = %1$s ELSE %2$s = %s END"
                  .formatted(real, value, Sql.tryCast(text, ColumnType.DECIMAL));
        };
    return "CASE WHEN (%s) AND NOT contains(%s, '_') AND NOT contains(%2$s, '+-') THEN %s END"
        .formatted(exact, name, value);
  }

  /** A constant goes by its name, or else by any spelling that would do for a column's. */
  private String constant(String text, Sql sql) {
    ColumnType type = field.type();
    List<String> spellings =
        type.constants.stream()
            .map(constant -> Header.plain(constant.name()))
            .filter(plain -> type.constant(plain).isPresent())
            .toList();
    String[] names =
        spellings.stream()
            .map(plain -> type.constant(plain).orElseThrow().name())
            .toArray(String[]::new);
    String found =
        "%s[list_position(%s, lower(regexp_replace(%s, '%s', '', 'g')))]"
            .formatted(
                "(" + sql.bind(names) + ")",
                sql.bind(spellings.toArray(String[]::new)),
                text,
                Header.IGNORED);
    return "coalesce(%s, %s)".formatted(Sql.tryCast(name, type), Sql.tryCast(found, type));
  }

  /** A month's name cannot be taken for a day. */
  private String orByMonthName(String value, List<String> times, Sql sql) {
    String[] patterns =
        NAMED_DAYS.stream().flatMap(day -> times.stream().map(day::concat)).toArray(String[]::new);
    String text = trimmed(name);
    String parsed = "try_strptime(%s, %s)".formatted(text, sql.bind(patterns));
    return "coalesce(%s, %s)".formatted(value, shaped(text, ".*[ -]\\d{4}( .*)?", parsed));
  }

  private String shaped(String text, String shape, String value) {
    return "CASE WHEN regexp_full_match(%s, '%s') THEN %s END"
        .formatted(text, shape, Sql.tryCast(value, field.type()));
  }

  private static String isBlank(String cell) {
    return "coalesce(" + trimmed(cell) + ", '') = ''";
  }

  private static String trimmed(String cell) {
    return "trim(%s, %s)".formatted(cell, SPACES);
  }
}
