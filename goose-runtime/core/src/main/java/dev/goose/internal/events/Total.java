package dev.goose.internal.events;

import dev.goose.report.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Some calls, and their time added up.
 *
 * @param waitedSeconds how much of it they were seen to wait while they held a core
 */
public record Total(long calls, double seconds, double waitedSeconds) {
  public Total(long calls, double seconds) {
    this(calls, seconds, 0);
  }

  public Total plus(Total other) {
    return new Total(
        calls + other.calls, seconds + other.seconds, waitedSeconds + other.waitedSeconds);
  }

  /** Returns the rows of a profile, with each total's share of all. */
  public static <K> List<Profile.Entry> entries(Map<K, Total> totals, Function<K, String> name) {
    double all = totals.values().stream().mapToDouble(Total::seconds).sum();
    List<Profile.Entry> entries = new ArrayList<>();
    totals.forEach(
        (key, total) ->
            entries.add(
                new Profile.Entry(
                    name.apply(key),
                    total.calls,
                    total.seconds,
                    all == 0 ? 0 : total.seconds / all,
                    Math.max(0, Math.min(total.seconds, total.waitedSeconds)))));
    return entries;
  }
}
