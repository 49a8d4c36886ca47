package dev.goose.benchmarks.tables;

import static dev.goose.benchmarks.tables.HandWritten.quoted;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The factors sample as an expert would write it for DuckDB, and the check of rivals against it.
 */
public final class FactorsSql implements AutoCloseable {
  private static final String SCORES =
      """
      CREATE OR REPLACE TEMP TABLE scores AS
      WITH prices AS NOT MATERIALIZED (%s),
        changes AS (
          SELECT symbol, date, close / lag(close, 20) OVER w - 1 AS momentum,
            close / lag(close) OVER w - 1 AS change
          FROM prices WINDOW w AS (PARTITION BY symbol ORDER BY date)),
        features AS (
          SELECT symbol, date, momentum,
            stddev_samp(change) OVER (PARTITION BY symbol ORDER BY date ROWS 19 PRECEDING) AS volatility
          FROM changes),
        ranked AS (
          SELECT *, rank() OVER (PARTITION BY date ORDER BY momentum DESC) AS momentumRank,
            rank() OVER (PARTITION BY date ORDER BY volatility) AS volatilityRank
          FROM features WHERE momentum IS NOT NULL),
        signals AS (
          SELECT symbol, (month + INTERVAL 1 MONTH)::DATE AS known, signal
          FROM (SELECT symbol, date_trunc('month', date) AS month, avg(close) AS signal FROM prices GROUP BY ALL))
      SELECT r.*, signal FROM ranked r ASOF LEFT JOIN signals s ON r.symbol = s.symbol AND date >= known""";

  private final Connection connection = HandWritten.connect();

  /** How far two rivals' scores are apart, of which a missing row or signal is infinitely far. */
  public record Difference(long rows, double greatest, long otherRanks) {}

  public FactorsSql() throws SQLException {}

  /** Writes the prices of 1,000 symbols on some days: random walks, a day at a time. */
  public void writePrices(Path file, int days) throws SQLException {
    execute(
        """
        COPY (
          SELECT 'S' || s AS symbol, DATE '2000-01-03' + (d // 5 * 7 + d %% 5)::INTEGER AS date,
            round(100 * exp(sum(hash(s || '/' || d) %% 1000001 / 2.5e7 - 0.02) OVER (PARTITION BY s ORDER BY d)), 6) AS close
          FROM range(1000) symbols(s), range(%s) days(d) ORDER BY d, s) TO %s"""
            .formatted(days, quoted(file)));
  }

  /** Computes and stores the scores, in whatever order is quickest. */
  public void score(Path file) throws SQLException {
    execute(
        SCORES.formatted(
            file.toString().endsWith(".csv")
                ? "UNPIVOT read_csv(%s, sample_size = -1) ON COLUMNS(* EXCLUDE date) INTO NAME symbol VALUE close"
                    .formatted(quoted(file))
                : "FROM " + quoted(file)));
  }

  /** Writes the latest scores. */
  public void write(Path file) throws SQLException {
    execute("COPY scores TO " + quoted(file));
  }

  /** Compares two Parquet files of scores, row by row. */
  public Difference compare(Path one, Path other) throws SQLException {
    String query =
        """
        SELECT count(*),
          max(CASE WHEN a.symbol IS NULL OR b.symbol IS NULL OR (a.signal IS NULL) <> (b.signal IS NULL)
            THEN 'inf'::DOUBLE
            ELSE greatest(abs(a.momentum - b.momentum), abs(a.volatility - b.volatility), abs(a.signal - b.signal)) END),
          count_if((a.momentumRank, a.volatilityRank) IS DISTINCT FROM (b.momentumRank, b.volatilityRank))
        FROM %s a FULL JOIN %s b ON a.symbol = b.symbol AND a.date = b.date::DATE""";
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query.formatted(quoted(one), quoted(other)))) {
      row.next();
      return new Difference(row.getLong(1), row.getDouble(2), row.getLong(3));
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
