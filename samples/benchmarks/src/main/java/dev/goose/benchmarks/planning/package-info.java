/** The graphs and the timings of {@link dev.goose.benchmarks.PlanningBenchmark}. */
@NullMarked
package dev.goose.benchmarks.planning;

import org.jspecify.annotations.NullMarked;
