package dev.goose.cli.traces;

import dev.goose.history.Measure;
import dev.goose.internal.graph.format.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** One row of a {@link TraceTable}. A fault in a cell is reported with its column and its text. */
record TraceRow(TraceTable table, List<String> cells) {
  private static final Set<String> UNKNOWN = Set.of("", "-", "na", "n/a", "nan", "null");
  private static final Pattern NUMBER =
      Pattern.compile("\\+?(\\d+\\.?\\d*+|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern TOTAL =
      Pattern.compile("((?i:(grand |sub-?)?totals?)|Sum|SUM|Average|AVERAGE|Mean):?");
  private static final char NO_BREAK_SPACE = '\u00A0';
  private static final int LONGEST_VALUE = 10_000;
  private static final int LONGEST_QUOTED = 60;

  /** A smaller number is a spreadsheet's count of days, or seconds, and not milliseconds. */
  private static final long EARLIEST = Instant.parse("1973-01-01T00:00:00Z").toEpochMilli();

  /** How far a figure that was rounded for people to read may be from the raw one. */
  private static final double ROUNDING = 0.06;

  /** Returns a cell's text, which is empty if the table has no such column. */
  String text(String column) {
    int[] positions = table.positions(column);
    String text = positions.length == 0 ? "" : textAt(positions[0], column);
    for (int i = 1; i < positions.length; i++) {
      String other = textAt(positions[i], column);
      // Nextflow can give a column twice, as a raw number and in readable units.
      if (isNumber(other) != isNumber(text)) {
        text = isNumber(other) ? other : text;
      } else if (!other.equals(text)) {
        throw disagreement(column, text, other);
      }
    }
    return text;
  }

  /** Returns the text of a cell that must not be empty. */
  String required(String column) {
    String text = text(column);
    if (text.isEmpty()) {
      throw new IllegalArgumentException(column + " is empty");
    }
    return text;
  }

  /** Throws if a cell that names a task holds what a spreadsheet calls a row of sums. */
  void refuseTotal(String column, String remedy) {
    if (TOTAL.matcher(text(column)).matches()) {
      throw new IllegalArgumentException(
          "'"
              + text(column)
              + "' looks like a spreadsheet's summary of the other rows; delete the row or, if it is a task, "
              + remedy);
    }
  }

  /** Returns a cell's value, unless it is empty or says that it is unknown. */
  <T> Optional<T> value(String column, Function<String, T> parser) {
    return parse(column, text(column), parser);
  }

  private <T> Optional<T> parse(String column, String cell, Function<String, T> parser) {
    String text = cell.replace(NO_BREAK_SPACE, ' ');
    if (UNKNOWN.contains(text.toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    try {
      if (text.length() > LONGEST_VALUE) {
        throw new IllegalArgumentException("a value may have " + LONGEST_VALUE + " characters");
      }
      return Optional.of(parser.apply(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(column + ": " + e.getMessage(), e);
    }
  }

  /** Returns a plain number that is not negative, or NaN if it is unknown. */
  double amount(String column) {
    return value(column, text -> number(table.decimalMarks().withPoint(text))).orElse(Double.NaN);
  }

  /** As {@link #amount(String)}, but text that is no plain number is read with its unit. */
  double amount(String column, ToDoubleFunction<String> withUnit) {
    Function<String, Double> parser =
        cell -> {
          String text = table.decimalMarks().withPoint(cell);
          return isNumber(text) ? number(text) : withUnit.applyAsDouble(text);
        };
    double amount = value(column, parser).orElse(Double.NaN);
    int[] positions = table.positions(column);
    for (int i = 0; positions.length > 1 && i < positions.length; i++) {
      String other = textAt(positions[i], column);
      double readable = parse(column, other, parser).orElse(amount);
      if (Math.abs(readable - amount) > ROUNDING * Math.max(1, amount)) {
        throw disagreement(column, text(column), other);
      }
    }
    return amount;
  }

  /** Returns a time as milliseconds since 1970. One that names no zone is taken as UTC. */
  Optional<Long> time(String column) {
    return value(column, TraceRow::millis);
  }

  static double number(String text) {
    if (!isNumber(text)) {
      boolean grouped = text.matches("[\\d.,' \u00A0\u202F]+");
      throw refusal(
          text,
          grouped
              ? "a number with a decimal point and no thousands mark"
              : "a number of 0 or more");
    }
    double number = Double.parseDouble(text);
    if (number > Measure.LARGEST) {
      throw refusal(text, "a number up to " + Measure.LARGEST);
    }
    return number;
  }

  static IllegalArgumentException refusal(String text, String expected) {
    return new IllegalArgumentException("'" + shown(text) + "' is not " + expected);
  }

  private String textAt(int position, String column) {
    String text = cells.get(position).strip();
    if (text.indexOf('\uFFFD') >= 0) {
      throw new IllegalArgumentException(column + " is not UTF-8 text; save the file as UTF-8");
    }
    return CsvOutput.unguard(text);
  }

  private static IllegalArgumentException disagreement(String column, String one, String other) {
    return new IllegalArgumentException(
        "the header has two columns named %s, and they differ: '%s' and '%s'"
            .formatted(column, shown(one), shown(other)));
  }

  private static String shown(String text) {
    return text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
  }

  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  private static long millis(String text) {
    if (isNumber(text)) {
      long millis = (long) number(text);
      if (millis < EARLIEST) {
        throw refusal(text, "in milliseconds; write the time as 2024-05-13 16:31");
      }
      return millis;
    }
    return Timestamps.parse(text)
        .filter(time -> Math.abs(time.getEpochSecond()) < Long.MAX_VALUE / 1000)
        .orElseThrow(
            () ->
                refusal(
                    text,
                    "a time such as 2024-05-13 16:31:50, with the year first so that day and month are sure, or milliseconds since 1970"))
        .toEpochMilli();
  }
}
