package dev.goose.schedule;

import dev.goose.plan.TaskGraph;

/**
 * Calls as a graph for an optimiser, with the step and cell of each, and the port of each value.
 *
 * @param valuePlaces for each value, its slot if it is made here, or else a cell that reads it
 */
record CallGraph(
    TaskGraph graph, Ints taskSteps, Ints taskCells, Ints valuePorts, Ints valuePlaces) {}
