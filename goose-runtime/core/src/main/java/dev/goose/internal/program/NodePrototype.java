package dev.goose.internal.program;

import dev.goose.graph.Cost;
import dev.goose.graph.Node;
import java.util.List;

/**
 * What the node for each call of a step is copied from, when the calls are made into a graph.
 *
 * @param node has an input for each of the call's reads, and an output for each write
 * @param path the sub-pipelines that enclose the task, and then its own name
 * @param edgeCosts for each input, the cost of the edges into it
 */
public record NodePrototype(Node node, List<String> path, List<Cost> edgeCosts) {}
