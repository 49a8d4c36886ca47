/** A graph as JSON, text and diagrams. Uses only the graph model and Jackson's streaming core. */
@NullMarked
package dev.goose.graph.format;

import org.jspecify.annotations.NullMarked;
