/**
 * Local searches, which simulate many plans within a budget of steps. It may use {@code passes},
 * plans and the simulation.
 */
@NullMarked
package dev.goose.internal.optimise.search;

import org.jspecify.annotations.NullMarked;
