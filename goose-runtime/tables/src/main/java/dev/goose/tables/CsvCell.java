package dev.goose.tables;

import static java.util.stream.Collectors.joining;

import dev.goose.csv.CsvRow;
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
record CsvCell(String name, Term.Field field, CsvFormat format, boolean padded) {
  private static final int LONGEST_SHOWN = 60;
  private static final String MONTH = "\\d{4}[-/]\\d\\d?";
  private static final String DAY = MONTH + "[-/]\\d\\d?";
  private static final String TIME = "([01]?\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d+)?)?";
  private static final String TIME_AFTER_DAY = "[ T](" + TIME + "|24:00(:00)?)";
  private static final String ZONE = "(Z| UTC|[+-][01]\\d(:?[0-5]\\d)?)";
  private static final String SPACES =
      CsvRow.SPACES.chars().mapToObj(space -> "chr(" + space + ")").collect(joining(" || "));

  /** Returns SQL for whether some cells are all blank, which is quick where the first is not. */
  static String areBlank(List<String> cells) {
    return "CASE WHEN %s BETWEEN '!' AND '~' THEN false ELSE %s END"
        .formatted(cells.get(0), cells.stream().map(CsvCell::isBlank).collect(joining(" AND ")));
  }

  /** Returns DuckDB's cast of the cell, under an alias, if {@link #value} needs it. */
  Optional<String> cast() {
    return isPlain().map(unused -> Sql.tryCast(name, field.type()) + " AS " + castName());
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
      case DATE -> shaped(text, DAY + "([ T]00:00(:00(\\.0+)?)?)?", text);
      case TIMESTAMP -> shaped(text, DAY + "(" + TIME_AFTER_DAY + ")?", text);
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

  /** Says why a cell has no value, and what to do. */
  String complaint(String text, Schema schema) {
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
    return "'%s' is not %s.%s".formatted(shown, expected, advice(cell));
  }

  private String advice(String cell) {
    Optional<TimePattern> pattern = format.patternOf(field.type());
    if (cell.matches("(?i)#?n/?a|null|none|nil|nan|nat|\\\\N|[-?.]")) {
      return " If it means null, say so with CsvFormat.nulls.";
    } else if (pattern.isPresent()) {
      return pattern.get().advice(field.type());
    } else if (field.type().isNumber()) {
      return !format.hasDecimalComma() && cell.matches("[-+]?[\\d.]*,\\d+")
          ? " If that is a decimal comma, say so with CsvFormat.decimalComma; a mark for thousands must be left out."
          : "";
    }
    String option =
        switch (field.type().kind) {
          case DATE -> "dates";
          case TIMESTAMP, INSTANT -> "times";
          case MONTH -> "months";
          case TIME -> "timesOfDay";
          default -> "";
        };
    return option.isEmpty()
        ? ""
        : " For another spelling, give a pattern to CsvFormat." + option + ".";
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
                  : "isfinite(%s) AND %s >= '-' AND NOT contains(%2$s, '_')"
                      .formatted(castName(), name);
          default -> null;
        });
  }

  private String castName() {
    return name + "_cast";
  }

  private String number() {
    String text = format.hasDecimalComma() ? "translate(" + name + ", ',.', '.!')" : name;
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
