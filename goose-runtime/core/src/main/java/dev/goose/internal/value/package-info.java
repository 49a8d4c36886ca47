/**
 * Looking inside any value: what it is made of, a digest of it that is the same in every JVM, and a
 * quick checksum that shows whether a task has changed it. It may use only the annotations.
 */
@NullMarked
package dev.goose.internal.value;

import org.jspecify.annotations.NullMarked;
