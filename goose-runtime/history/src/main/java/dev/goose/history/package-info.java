/**
 * TESS, the task statistics: records what calls cost, and estimates the next ones from that. It may
 * use the graph model, {@code dev.goose.cost} and {@code dev.goose.http}.
 */
@NullMarked
package dev.goose.history;

import org.jspecify.annotations.NullMarked;
