/**
 * Where history is kept: in SQLite or PostgreSQL ({@code JdbcStore}), or by a TESS ({@code
 * HttpStore}). It may use the API's types but for {@code History}, rows and samples, JSON and HTTP,
 * and is the only package that knows a database.
 */
@NullMarked
package dev.goose.internal.history.store;

import org.jspecify.annotations.NullMarked;
