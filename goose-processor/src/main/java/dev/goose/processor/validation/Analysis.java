package dev.goose.processor.validation;

import dev.goose.processor.model.ResolvedPipeline;
import java.util.List;

/**
 * What the checks found in one pipeline.
 *
 * @param problems its own, not those of its sub-pipelines
 * @param valid whether it and its sub-pipelines are free of problems, so that it can be written
 * @param depth its levels of pipelines, its own included
 * @param size its steps, with those of a sub-pipeline counted for each use
 */
public record Analysis(
    ResolvedPipeline resolution, List<Problem> problems, boolean valid, int depth, long size) {}
