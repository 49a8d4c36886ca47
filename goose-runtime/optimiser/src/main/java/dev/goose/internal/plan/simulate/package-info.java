/**
 * A discrete-event simulation of a plan on a cluster, which a search can run again after each edit
 * without allocating. It may use plans and their indexes, and no optimiser.
 */
@NullMarked
package dev.goose.internal.plan.simulate;

import org.jspecify.annotations.NullMarked;
