/**
 * Reads a graph from a file, and writes it as JSON, text or a diagram. It may use the graph model
 * and {@code dev.goose.internal.graph.format}.
 */
@NullMarked
package dev.goose.graph.format;

import org.jspecify.annotations.NullMarked;
