package dev.goose.server;

import java.time.Duration;

/**
 * What a request may ask of the services.
 *
 * @param bodyBytes the size of a request
 * @param graphElements a graph's nodes and edges together, before and after its fan-outs expand
 * @param planning how long one request may be planned for
 * @param history how long GEOS waits for TESS
 * @param queue how long a request waits for its turn
 */
public record Limits(
    int bodyBytes, int graphElements, Duration planning, Duration history, Duration queue) {
  /** The limits that the manual states. */
  public static final Limits DEFAULT =
      new Limits(
          64 << 20,
          1_000_000,
          Duration.ofSeconds(30),
          Duration.ofSeconds(2),
          Duration.ofSeconds(2));

  /** Refuses limits that no request could meet. */
  public Limits {
    if (bodyBytes <= 0 || graphElements <= 0 || planning.toNanos() <= 0 || history.toNanos() <= 0) {
      throw new IllegalArgumentException("the limits on size and time must be above zero");
    }
  }

  /** Returns these limits with other times for planning and for history. */
  public Limits withTimes(Duration newPlanning, Duration newHistory) {
    return new Limits(bodyBytes, graphElements, newPlanning, newHistory, queue);
  }
}
