/**
 * Takes a graph from outside a run, such as a file or a request, to a plan that optimisers can work
 * on. It may use the graph, costs and plans.
 */
@NullMarked
package dev.goose.internal.prepare;

import org.jspecify.annotations.NullMarked;
