/**
 * Runs statements in DuckDB: the database, the steps and bound values of a statement, and the
 * columns that pass between it and the kernels. It may use {@code expression} and {@code kernels},
 * and knows nothing of plans.
 */
@NullMarked
package dev.goose.internal.tables.duckdb;

import org.jspecify.annotations.NullMarked;
