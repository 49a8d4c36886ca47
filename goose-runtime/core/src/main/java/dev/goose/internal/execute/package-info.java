/**
 * Making calls, in whichever JVM they run: the {@link dev.goose.internal.execute.JobRunner}, and
 * what it needs to time, retry and check them. It may use the scheduler's jobs, the cache, the
 * store and events, but never an optimiser or an executor.
 */
@NullMarked
package dev.goose.internal.execute;

import org.jspecify.annotations.NullMarked;
