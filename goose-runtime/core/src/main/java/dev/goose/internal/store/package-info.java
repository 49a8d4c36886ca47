/**
 * The values that a run has in one JVM, and the handles that stand for them. It may use programs
 * and storage.
 */
@NullMarked
package dev.goose.internal.store;

import org.jspecify.annotations.NullMarked;
