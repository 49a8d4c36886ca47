/** The load and the timings behind {@link dev.goose.benchmarks.ServicesBenchmark}. */
package dev.goose.benchmarks.services;
