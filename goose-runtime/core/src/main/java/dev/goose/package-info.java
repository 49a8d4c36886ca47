/**
 * The facade: {@link dev.goose.Goose} runs flows. It alone ties together history, the optimiser,
 * the scheduler and an executor, and nothing else in the runtime depends on it.
 */
@NullMarked
package dev.goose;

import org.jspecify.annotations.NullMarked;
