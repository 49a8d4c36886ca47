package dev.goose.internal.flow;

import dev.goose.graph.Needs;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a task is to be run.
 *
 * @param timeout the longest that one attempt may take, or null for no limit
 * @param caching how its results are kept between runs, or null if they are not
 */
public record Policy(
    int retries,
    @Nullable Duration timeout,
    Needs needs,
    boolean writesFiles,
    @Nullable Caching caching) {
  /** One attempt on one core, for as long as it takes. */
  public static final Policy DEFAULT = new Policy(0, null, Needs.DEFAULT, false, null);
}
