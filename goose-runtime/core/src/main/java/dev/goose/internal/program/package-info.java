/**
 * A pipeline as steps that read and write ports, with its sub-pipelines dissolved: made from a
 * blueprint for a run, or from a graph with axes for planning alone. It is culled to what a pass
 * needs, and cut into the templates of stages. Nothing here depends on a run's values, so it is
 * made once and reused. It may use flows and the graph.
 */
@NullMarked
package dev.goose.internal.program;

import org.jspecify.annotations.NullMarked;
