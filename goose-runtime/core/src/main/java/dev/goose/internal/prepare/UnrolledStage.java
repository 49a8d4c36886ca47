package dev.goose.internal.prepare;

import dev.goose.internal.stage.Stage;
import dev.goose.plan.Plan;

/**
 * One stage of a graph, and where its calls are among the nodes of the whole. Inside a mapped
 * sub-pipeline it has a copy for each outer key, whose nodes follow each other.
 *
 * @param unfused the stage as a run would give it to an optimiser
 * @param offsets for each task of that, its place among a copy's nodes; -1 for a step of GOOSE's
 * @param nodes how many each copy has
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record UnrolledStage(
    Stage stage, Plan unfused, int[] offsets, int firstNode, int nodes, int copies) {
  /** Returns the node that a task is in one copy, or -1. */
  int node(int copy, int task) {
    return offsets[task] < 0 ? -1 : firstNode + copy * nodes + offsets[task];
  }
}
