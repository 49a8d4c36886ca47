package dev.goose.internal.flow;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a task's results are kept between runs.
 *
 * @param expiry how long one may be reused, or null for as long as its key holds
 * @param version part of the key, for a change that GOOSE cannot see
 */
public record Caching(@Nullable Duration expiry, String version) {}
