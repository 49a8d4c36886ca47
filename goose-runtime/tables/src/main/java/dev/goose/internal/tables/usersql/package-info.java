/**
 * Checks a query that is given to {@code Table.sql}, and rewrites it so that its rows have one
 * order. {@code SqlOperation} is the way in. It may use {@code expression} and {@code duckdb}.
 */
@NullMarked
package dev.goose.internal.tables.usersql;

import org.jspecify.annotations.NullMarked;
