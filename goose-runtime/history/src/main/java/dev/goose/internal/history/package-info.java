/**
 * Executions as rows, the sample of recent ones that is kept for each task, and the model that is
 * fitted to a sample. It may use {@code Execution}, {@code Measure} and {@code estimate}, and knows
 * nothing of stores.
 */
@NullMarked
package dev.goose.internal.history;

import org.jspecify.annotations.NullMarked;
