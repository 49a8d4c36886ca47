package dev.goose.tables;

/**
 * How one column's text becomes values. DuckDB's own casts would round 1.5 to a whole number, take
 * 01-02-03 for the year 1 and drop a zone, so each is accepted only where it loses nothing.
 *
 * @param name the column's alias in the scan
 * @param padded whether spaces around text are layout
 * @param quick whether it may refuse an unusual value, to be asked again
 */
record CsvCell(String name, Term.Field field, CsvFormat format, boolean padded, boolean quick) {
  private static final int LONGEST_SHOWN = 60;
  private static final String DAY = "\\d{4}[-/]\\d\\d?[-/]\\d\\d?";
  private static final String TIME = "[ T]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?";
  private static final String ZONE = "(Z| UTC|[+-]\\d\\d(:?\\d\\d)?)";
  private static final String SPACES = "' ' || chr(9) || chr(160)";

  static String isBlank(String cell) {
    return "coalesce(trim(%s, %s), '') = ''".formatted(cell, SPACES);
  }

  /**
   * Returns the type to scan this as. A double holds all that must be checked of a small number.
   */
  ColumnType scannedType() {
    boolean plain = quick && !format.decimalComma && format.nulls.isEmpty();
    return switch (field.type().kind) {
      case BYTE, SHORT, INT, DOUBLE -> plain ? ColumnType.DOUBLE : ColumnType.TEXT;
      default -> ColumnType.TEXT;
    };
  }

  /** Returns SQL for the value, which reports the text of a cell that has none. */
  String value(Sql sql, Sql.Check refusal) {
    if (scannedType() == ColumnType.DOUBLE) {
      String value = Sql.tryCast(name, field.type());
      return "CASE WHEN %s%s THEN %s ELSE %s END"
          .formatted(
              field.type().isWhole() ? value + " = " + name : "isfinite(" + name + ")",
              field.nullable() ? " OR " + name + " IS NULL" : "",
              value,
              sql.fail("''", refusal));
    }
    String trimmed = "trim(%s, %s)".formatted(name, SPACES);
    String listed =
        format.nulls.isEmpty()
            ? "false"
            : "list_contains(%s, %s)"
                .formatted(sql.bind(format.nulls.toArray(String[]::new)), trimmed);
    if (field.type() == ColumnType.TEXT) {
      return "CASE WHEN %s THEN NULL ELSE %s END"
          .formatted(listed, padded ? "nullif(" + trimmed + ", '')" : name);
    }
    String failure = sql.fail(name, refusal);
    return "coalesce(CASE WHEN NOT %s THEN %s END, %s)"
        .formatted(
            listed,
            field.type().isNumber() ? number() : other(trimmed, sql),
            field.nullable()
                ? "CASE WHEN %s OR %s THEN NULL ELSE %s END"
                    .formatted(isBlank(name), listed, failure)
                : failure);
  }

  /** Says why a cell has no value, and what to do. */
  String complaint(String text, Schema schema) {
    String cell = text.strip();
    if (cell.isEmpty() || format.nulls.contains(cell)) {
      return "there is no value, and a primitive cannot be null. Declare %s.%s as %s."
          .formatted(schema, field, field.type());
    }
    String shown = cell.length() > LONGEST_SHOWN ? cell.substring(0, LONGEST_SHOWN) + "..." : cell;
    String expected = pattern().isEmpty() ? field.type().described() : "of the form " + pattern();
    return "'%s' is not %s.%s".formatted(shown, expected, advice(cell));
  }

  private String advice(String cell) {
    if (cell.matches("(?i)#?n/?a|null|none|nil|nan|\\\\N|[-?.]")) {
      return " If it means null, say so with CsvFormat.nulls.";
    } else if (field.type().isNumber()) {
      return !format.decimalComma && cell.matches("[-+]?\\d*,\\d+")
          ? " If that is a decimal comma, say so with CsvFormat.decimalComma; a mark for thousands must be left out."
          : "";
    }
    return field.type() == ColumnType.BOOLEAN || !pattern().isEmpty()
        ? ""
        : " For another spelling, give a pattern to CsvFormat."
            + (field.type() == ColumnType.DATE ? "dates." : "times.");
  }

  private String number() {
    String text = format.decimalComma ? "translate(" + name + ", ',.', '.!')" : name;
    String value = Sql.tryCast(text, field.type());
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
                      Sql.tryCast(text, ColumnType.DOUBLE));
          default -> value + " = " + Sql.tryCast(text, ColumnType.DOUBLE);
        };
    return "CASE WHEN %s THEN %s END".formatted(exact, value);
  }

  private String other(String text, Sql sql) {
    if (!pattern().isEmpty()) {
      return Sql.cast("try_strptime(%s, %s)".formatted(text, sql.bind(pattern())), field.type());
    }
    String shape =
        switch (field.type().kind) {
          case DATE -> DAY + "([ T]00:00(:00(\\.0+)?)?)?";
          case TIMESTAMP -> DAY + "(" + TIME + ")?";
          case INSTANT -> DAY + TIME + ZONE;
          default -> ".*";
        };
    return "CASE WHEN regexp_full_match(%s, '%s') THEN %s END"
        .formatted(text, shape, Sql.tryCast(text, field.type()));
  }

  private String pattern() {
    return switch (field.type().kind) {
      case DATE -> format.dates;
      case TIMESTAMP, INSTANT -> format.times;
      default -> "";
    };
  }
}
