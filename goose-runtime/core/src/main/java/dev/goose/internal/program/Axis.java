package dev.goose.internal.program;

/**
 * A collection that steps are mapped over.
 *
 * @param keys the port that receives its {@link Keys}, in the space that encloses those steps
 * @param depth how many sub-pipelines enclose the pipeline that names it
 */
public record Axis(String name, Port keys, int depth) {}
