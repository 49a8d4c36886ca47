/**
 * A whole executor, written from the public API alone. It runs jobs in child JVMs, and its tests
 * are the ones that GOOSE's own executors pass.
 */
@NullMarked
package dev.goose.samples.executor;

import org.jspecify.annotations.NullMarked;
