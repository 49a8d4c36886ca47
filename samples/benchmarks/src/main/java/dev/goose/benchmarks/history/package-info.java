/** The programs and stores that the benchmarks of history time. */
package dev.goose.benchmarks.history;
