/**
 * Lazy tables; start at {@link dev.goose.tables.Table}. It may use the annotations, the graph and
 * {@code dev.goose.storage}, through which alone the runtime knows it.
 *
 * <p>A table is a {@code Plan} of {@code Term}s over {@code Source}s. To read one, a {@code Query}
 * rewrites the plan by {@code Pushdown}, and an {@code Execution} has a {@code Translation} write
 * it as {@code Sql} and runs that in the {@code Database}. Windows and as-of joins are steps of
 * that for the {@link dev.goose.tables.kernels} where they can be, and otherwise SQL too. Where a
 * table passes from one task to others there is a {@code Share}, which may keep its rows.
 */
@NullMarked
package dev.goose.tables;

import org.jspecify.annotations.NullMarked;
