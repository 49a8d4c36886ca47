/**
 * What {@code RandomPipelineTest} is made of: random pipelines, their meaning as the language
 * defines it, and trials that hold a run to that meaning. The meaning shares no code with the
 * engine.
 */
package dev.goose.random;
