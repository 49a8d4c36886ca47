/**
 * Column types, the schemas of records, and the terms that expressions are made of. Of the other
 * packages of tables it may use only {@code ColumnName} and {@code TableException}.
 */
@NullMarked
package dev.goose.internal.tables.expression;

import org.jspecify.annotations.NullMarked;
