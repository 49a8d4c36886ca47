/**
 * Takes a graph from outside a run, such as a file or a request, to a plan that optimisers can work
 * on. A graph with axes is unrolled and planned stage by stage, as a run would do it. It may use
 * the graph, costs, plans, optimisers, programs and stages.
 */
@NullMarked
package dev.goose.internal.prepare;

import org.jspecify.annotations.NullMarked;
