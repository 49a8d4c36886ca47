/**
 * What it takes to run GOOSE's jobs somewhere new. An {@link dev.goose.spi.Executor} supplies
 * threads, or a way to reach other JVMs. GOOSE does the rest: order, limits, retries, timeouts,
 * cancelling, moving and freeing values, and computing again what a lost worker held.
 */
@NullMarked
package dev.goose.spi;

import org.jspecify.annotations.NullMarked;
