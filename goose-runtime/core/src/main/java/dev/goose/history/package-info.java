/**
 * TESS, the task statistics: records what calls cost, and estimates the next ones from that. It may
 * use the graph model and {@code dev.goose.cost}.
 */
@NullMarked
package dev.goose.history;

import org.jspecify.annotations.NullMarked;
