/**
 * Reads and writes CSV, Parquet and Hive partitions. Each way to read is a {@code Source}. It may
 * use {@code expression}, {@code duckdb} and {@code query}.
 */
@NullMarked
package dev.goose.internal.tables.files;

import org.jspecify.annotations.NullMarked;
