/**
 * Lazy tables; start at {@link dev.goose.tables.Table}. Each operation checks its records and adds
 * to a plan, which the packages under {@code dev.goose.internal.tables} run. The runtime knows a
 * table only as a {@code Deferred} value.
 */
@NullMarked
package dev.goose.tables;

import org.jspecify.annotations.NullMarked;
