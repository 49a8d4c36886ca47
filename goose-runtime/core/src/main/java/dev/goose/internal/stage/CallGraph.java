package dev.goose.internal.stage;

import dev.goose.plan.TaskGraph;

/**
 * Calls as a graph for an optimiser, with the step and cell of each, and the port of each value.
 *
 * @param valuePlaces for each value, its slot if it is made here, or else a cell that reads it
 */
public record CallGraph(
    TaskGraph graph,
    IntList taskSteps,
    IntList taskCells,
    IntList valuePorts,
    IntList valuePlaces) {}
