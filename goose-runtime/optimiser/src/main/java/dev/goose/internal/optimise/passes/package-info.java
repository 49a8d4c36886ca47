/**
 * Passes that each make one plan by a fixed rule: decomposers, fusions and orders. It may use plans
 * and the simulation.
 */
@NullMarked
package dev.goose.internal.optimise.passes;

import org.jspecify.annotations.NullMarked;
