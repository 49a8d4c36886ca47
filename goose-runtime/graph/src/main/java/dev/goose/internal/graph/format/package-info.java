/**
 * Reads and writes text: the graph format, WfFormat, and durations, sizes and times as people write
 * them. It may use the graph model and Jackson's streaming core, so the processor can use it
 * without databind.
 */
@NullMarked
package dev.goose.internal.graph.format;

import org.jspecify.annotations.NullMarked;
