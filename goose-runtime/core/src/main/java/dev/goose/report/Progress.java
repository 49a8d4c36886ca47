package dev.goose.report;

import java.time.Duration;

/**
 * How far a request for outputs has got.
 *
 * @param done the calls that have finished, failed for good or been skipped
 * @param known the calls known so far, which grows as the keys of fan-outs arrive
 */
public record Progress(String pipeline, long done, long known, Duration elapsed) {}
