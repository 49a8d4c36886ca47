/**
 * Tasks as arrays, their division into jobs, the workers that run them, and the simulator that
 * predicts the outcome. It may use only the graph model.
 */
@NullMarked
package dev.goose.plan;

import org.jspecify.annotations.NullMarked;
