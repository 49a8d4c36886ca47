package dev.goose.spark;

import dev.goose.spi.Departure;
import java.util.regex.Pattern;

/** Reads what Spark and its cluster managers say of why an executor was removed. */
final class RemovalReasons {
  /** Spark's executors exit with code 52 when they run out of heap. */
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("(?i)(code|status):? 52\\b|OOMKilled|exceeding \\w* ?memory");

  private static final Pattern STOPPED =
      Pattern.compile(
          "(?i)(code|status):? (137|143)\\b|killed by driver|decommission|preempt|deleted");

  private RemovalReasons() {}

  /** Takes a reason, which is empty if Spark has given none. */
  static Departure departureFor(String reason) {
    String detail = "Spark says: " + reason.strip().replaceFirst("\\.$", "") + ".";
    if (reason.isBlank()) {
      return Departure.UNKNOWN;
    } else if (OUT_OF_MEMORY.matcher(reason).find()) {
      return new Departure(Departure.Cause.OUT_OF_MEMORY, detail);
    }
    boolean stopped = STOPPED.matcher(reason).find();
    return new Departure(stopped ? Departure.Cause.STOPPED : Departure.Cause.CRASHED, detail);
  }
}
