package dev.goose.internal.tables.expression;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a {@link Term.Call} does, as SQL and as an explanation shows it. The SQL of one that reads
 * many rows has one more placeholder, for its window's clause unless its comment says otherwise.
 */
public enum Operator {
  EQUAL("%s = %s"),
  UNEQUAL("%s <> %s"),
  LESS("%s < %s"),
  AT_MOST("%s <= %s"),
  GREATER("%s > %s"),
  AT_LEAST("%s >= %s"),
  IN("%s in (%s)"),
  /** The casts keep DuckDB from making it a semi-join, which may reorder the rows. */
  IN_QUERY("%s in (%s)", "(%s in (%s))::TINYINT::BOOLEAN"),
  IS_NULL("%s is null"),
  OR_ELSE("coalesce(%s, %s)"),
  AND("%s and %s"),
  OR("%s or %s"),
  NOT("not(%s)"),
  CHOOSE("if(%s, %s, %s)"),
  PLUS("%s + %s"),
  MINUS("%s - %s"),
  TIMES("%s * %s"),
  DIVIDE("%s / %s"),
  ABS("abs(%s)"),
  ROUND("round(%s, %s)"),
  LOG("ln(%s)"),
  EXP("exp(%s)"),
  SQRT("sqrt(%s)"),
  POWER("pow(%s, %s)"),
  NAN_TO_NULL("nan_to_null(%s)", "nullif(%s, 'NaN')"),
  CONVERT("convert(%s)", "%s"),
  CONTAINS("contains(%s, %s)"),
  STARTS_WITH("starts_with(%s, %s)"),
  ENDS_WITH("ends_with(%s, %s)"),
  LOWER("lower(%s)"),
  UPPER("upper(%s)"),
  LENGTH("length(%s)"),
  CONCAT("%s || %s"),
  YEAR("year(%s)"),
  MONTH("month(%s)"),
  DAY("day(%s)"),
  TRUNCATE("date_trunc(%2$s, %1$s)"),
  BUCKET(
      "bucket(%s, %s)", "make_timestamp(epoch_us(%1$s) - (epoch_us(%1$s) %% %2$s + %2$s) %% %2$s)"),
  PLUS_MONTHS("%s + %s months", "%s + to_months(%s)"),
  PLUS_MICROS("%s + %s microseconds", "%s + to_microseconds(%s)"),
  COUNT_ROWS("count(*)", "count(*)%s"),
  COUNT("count(%s)", "count(%s)%s"),
  COUNT_DISTINCT("count(distinct %s)", "count(distinct %s)%s"),
  SUM("sum(%s)", "coalesce(sum(%s)%s, 0)"),
  MEAN("avg(%s)", "avg(%s)%s"),
  MIN("min(%s)", "min(%s)%s"),
  MAX("max(%s)", "max(%s)%s"),
  VARIANCE("variance(%s)", "var_samp(%s)%s"),
  DEVIATION("stddev(%s)", "stddev_samp(%s)%s"),
  QUANTILE("quantile(%s, %s)", "quantile_cont(%s, %s)%s"),
  CORRELATION("corr(%s, %s)", "corr(%s, %s)%s"),
  /** The last placeholder of this and the next is for the row's position. */
  FIRST("first(%s)", "arg_min(%s, %s)"),
  LAST("last(%s)", "arg_max(%s, %s)"),
  LAG("lag(%s, %s)", "lag(%s, %s)%s"),
  LEAD("lead(%s, %s)", "lead(%s, %s)%s"),
  ROW_NUMBER("row_number()", "row_number()%s"),
  /** The last placeholder of the ranks is for what goes inside OVER's brackets. */
  RANK("rank()", "CASE WHEN %s IS NOT NULL THEN rank() OVER (%s) END"),
  DENSE_RANK("dense_rank()", "CASE WHEN %s IS NOT NULL THEN dense_rank() OVER (%s) END"),
  MEAN_RANK(
      "mean_rank()",
      "CASE WHEN %s IS NOT NULL THEN rank() OVER (%2$s) + (count(*) OVER (%2$s RANGE CURRENT ROW) - 1) / 2 END");

  private final String text;
  private final String sql;

  Operator(String sql) {
    this(sql, sql);
  }

  Operator(String text, String sql) {
    this.text = text;
    this.sql = sql;
  }

  boolean isInfix() {
    return text.startsWith("%s ");
  }

  public boolean counts() {
    return this == COUNT_ROWS || this == COUNT || this == COUNT_DISTINCT;
  }

  public boolean picksByPosition() {
    return this == FIRST || this == LAST;
  }

  public boolean shifts() {
    return this == LAG || this == LEAD;
  }

  public boolean ranks() {
    return this == RANK || this == DENSE_RANK || this == MEAN_RANK;
  }

  public boolean numbersRows() {
    return ranks() || this == ROW_NUMBER;
  }

  boolean mayGiveNull(List<Term> operands) {
    return switch (this) {
      case IS_NULL, COUNT_ROWS, COUNT, COUNT_DISTINCT, SUM -> false;
      case MEAN, MIN, MAX, VARIANCE, DEVIATION, QUANTILE, CORRELATION, FIRST, LAST -> true;
      case LAG, LEAD, NAN_TO_NULL -> true;
      case OR_ELSE -> operands.stream().allMatch(Term::nullable);
      default -> operands.stream().anyMatch(Term::nullable);
    };
  }

  public String text(List<String> operands) {
    return text.formatted(places(operands).toArray());
  }

  public String sql(List<String> operands, String last) {
    return sql.formatted(Stream.concat(places(operands), Stream.of(last)).toArray());
  }

  private Stream<String> places(List<String> operands) {
    return this == IN
        ? Stream.of(operands.get(0), String.join(", ", operands.subList(1, operands.size())))
        : operands.stream();
  }
}
