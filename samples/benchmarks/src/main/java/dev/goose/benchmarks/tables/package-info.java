/** The data and the rivals of the benchmark of tables. */
@NullMarked
package dev.goose.benchmarks.tables;

import org.jspecify.annotations.NullMarked;
