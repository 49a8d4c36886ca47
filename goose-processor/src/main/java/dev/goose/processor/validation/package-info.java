/**
 * Finds every fault in a pipeline, and resolves its names. Uses the model, and goes on past a fault
 * without reporting what merely follows from it.
 */
@NullMarked
package dev.goose.processor.validation;

import org.jspecify.annotations.NullMarked;
