/**
 * One run, from a request for outputs to its report. It ties together the cache, history, the
 * optimiser, the scheduler and an executor, and only the facade uses it.
 */
@NullMarked
package dev.goose.internal.run;

import org.jspecify.annotations.NullMarked;
