/**
 * TESS, the task statistics: {@link dev.goose.history.History} records what calls cost, and
 * estimates the next ones from that. It buffers runs and writes them in the background, and leaves
 * models and stores to {@code dev.goose.internal.history}.
 */
@NullMarked
package dev.goose.history;

import org.jspecify.annotations.NullMarked;
