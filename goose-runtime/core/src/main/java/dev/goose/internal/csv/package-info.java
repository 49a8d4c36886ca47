/**
 * Delimited files as people save them: finds the separator and the header, and reads the rows. It
 * uses no other package of GOOSE. A module that uses it must depend on FastCSV, which the runtime
 * alone does not need.
 */
@NullMarked
package dev.goose.internal.csv;

import org.jspecify.annotations.NullMarked;
