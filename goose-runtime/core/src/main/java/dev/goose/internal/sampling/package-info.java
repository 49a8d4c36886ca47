/** Finds from their stacks which calls hold a core while they wait. It may use {@code memory}. */
@NullMarked
package dev.goose.internal.sampling;

import org.jspecify.annotations.NullMarked;
