/**
 * Pipelines as values: the builder that generated code calls, and that users can call to make a
 * graph at run time. It describes work and runs none. It may use the annotations and the graph.
 */
@NullMarked
package dev.goose.flow;

import org.jspecify.annotations.NullMarked;
