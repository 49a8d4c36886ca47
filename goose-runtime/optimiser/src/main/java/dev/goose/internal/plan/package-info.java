/**
 * The indexes that plans and passes share: adjacency lists, and what is derived from a {@code
 * TaskGraph}. It may use only the graph model and {@code TaskGraph}.
 */
@NullMarked
package dev.goose.internal.plan;

import org.jspecify.annotations.NullMarked;
