/**
 * Plans, and how they run. It may use {@code expression}, {@code duckdb}, {@code usersql} and
 * {@code kernels}.
 *
 * <p>A table is a {@code Plan} of {@code Term}s over {@code Source}s. To read one, a {@code Query}
 * rewrites the plan by {@code Pushdown}, and a {@code QueryExecution} has a {@code SqlTranslator}
 * write it as SQL and runs that. Windows and as-of joins go to the kernels where they can, and are
 * otherwise SQL too. Where a table passes from one task to others there is a {@code SharedTable},
 * which may store its rows.
 */
@NullMarked
package dev.goose.internal.tables.query;

import org.jspecify.annotations.NullMarked;
