/**
 * TESS, the task statistics: {@link dev.goose.history.History} records what calls cost, and
 * estimates the next ones from that. It buffers runs, and writes them to a {@link
 * dev.goose.history.Store} in the background. The models and the kinds of store are in {@code
 * dev.goose.internal.history}.
 */
@NullMarked
package dev.goose.history;

import org.jspecify.annotations.NullMarked;
