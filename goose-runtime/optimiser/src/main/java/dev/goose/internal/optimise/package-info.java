/**
 * The standard optimisers, which run passes and searches and pick the best plan, and the
 * recommender of workers. It may use {@code search}, {@code passes}, plans and the simulation.
 */
@NullMarked
package dev.goose.internal.optimise;

import org.jspecify.annotations.NullMarked;
