package dev.goose.processor.validation;

import dev.goose.processor.model.Wiring;
import java.util.List;

/**
 * The verdict on one pipeline.
 *
 * @param problems its own, not those of its sub-pipelines
 * @param sound whether it and its sub-pipelines are free of problems, so that it can be written
 * @param depth its levels of pipelines, its own included
 * @param size its steps, with those of a sub-pipeline counted for each use
 */
public record Analysis(
    Wiring wiring, List<Problem> problems, boolean sound, int depth, long size) {}
