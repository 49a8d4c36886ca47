package dev.goose.internal.graph.format;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and sizes as people write them, read and printed the same way everywhere. */
public final class Quantities {
  private static final Pattern TERM =
      Pattern.compile("\\s*(\\d{1,20}(?:\\.\\d{1,20})?)\\s*([a-zµ]*)\\s*");
  private static final Map<String, Long> NANOS =
      Map.of(
          "ns", 1L,
          "us", 1_000L,
          "µs", 1_000L,
          "ms", 1_000_000L,
          "s", 1_000_000_000L,
          "m", 60_000_000_000L,
          "min", 60_000_000_000L,
          "h", 3_600_000_000_000L,
          "d", 86_400_000_000_000L);
  private static final Map<String, Long> BYTES =
      Map.of(
          "", 1L,
          "b", 1L,
          "kb", 1_000L,
          "mb", 1_000_000L,
          "gb", 1_000_000_000L,
          "tb", 1_000_000_000_000L,
          "kib", 1L << 10,
          "mib", 1L << 20,
          "gib", 1L << 30,
          "tib", 1L << 40);

  private Quantities() {}

  /**
   * Reads a duration such as {@code 500ms}, {@code 1.5s} or {@code 1h 30m}.
   *
   * @throws IllegalArgumentException quoting the text, if it is no duration
   */
  public static Duration parseDuration(String text) {
    return Duration.ofNanos(sum(text, NANOS, "a duration such as 500ms, 30s, 5m or 1h 30m"));
  }

  /**
   * Reads a size such as {@code 512MB} (powers of 1,000) or {@code 2GiB} (powers of 1,024).
   *
   * @throws IllegalArgumentException quoting the text, if it is no size
   */
  public static long parseBytes(String text) {
    return sum(text, BYTES, "a size such as 512MB or 2GiB");
  }

  /** Prints seconds to three figures, in a unit that suits them. */
  public static String formatSeconds(double seconds) {
    if (seconds >= 7200) {
      return figures(seconds / 3600, "h");
    } else if (seconds >= 600) {
      return figures(seconds / 60, "min");
    }
    return seconds == 0 ? "0 s" : scaled(seconds * 1e9, "ns", "us", "ms", "s");
  }

  /** Prints bytes to three figures, in powers of 1,000. */
  public static String formatBytes(double bytes) {
    return bytes < 999.5 ? Math.round(bytes) + " B" : scaled(bytes / 1e3, "kB", "MB", "GB", "TB");
  }

  private static long sum(String text, Map<String, Long> units, String expected) {
    String lower = text.toLowerCase(Locale.ROOT);
    Matcher term = TERM.matcher(lower);
    BigDecimal sum = BigDecimal.ZERO;
    int at = 0;
    do {
      Long unit = term.region(at, lower.length()).lookingAt() ? units.get(term.group(2)) : null;
      // A bare number stands only alone: "1 000" is not 1 + 0.
      if (unit == null || (term.group(2).isEmpty() && term.group().length() < lower.length())) {
        throw new IllegalArgumentException("'" + text + "' is not " + expected);
      }
      sum = sum.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(unit)));
      at = term.end();
    } while (at < lower.length());
    if (sum.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new IllegalArgumentException("'" + text + "' is too large");
    }
    return sum.setScale(0, RoundingMode.HALF_UP).longValue();
  }

  private static String scaled(double amount, String... units) {
    int unit = 0;
    for (; amount >= 999.5 && unit < units.length - 1; unit++) {
      amount /= 1000;
    }
    return figures(amount, units[unit]);
  }

  private static String figures(double amount, String unit) {
    if (!Double.isFinite(amount)) {
      return amount + " " + unit;
    }
    int decimals = amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return BigDecimal.valueOf(amount).setScale(decimals, RoundingMode.HALF_UP).toPlainString()
        + " "
        + unit;
  }
}
