/**
 * Windows and as-of joins over arrays. It uses nothing else of GOOSE's, and nothing of DuckDB's.
 *
 * <p>DuckDB sorts all the rows for each window and each as-of join, and a last sort would restore
 * their order. Here no row moves. A column is a {@code long[]} of {@link
 * dev.goose.internal.tables.kernels.Cells}, indexed by the row's position. {@link
 * dev.goose.internal.tables.kernels.Partitions} lists each partition's positions, which are sorted
 * only if they are not in order already, and each result is written at its row's position.
 */
@NullMarked
package dev.goose.internal.tables.kernels;

import org.jspecify.annotations.NullMarked;
