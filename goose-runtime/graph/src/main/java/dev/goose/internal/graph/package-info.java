/** Algorithms on numbered nodes and arcs. It uses nothing else of GOOSE. */
@NullMarked
package dev.goose.internal.graph;

import org.jspecify.annotations.NullMarked;
