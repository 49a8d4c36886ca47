/**
 * Clusters, plans and explanations as JSON. It may use the API of optimisers and plans, and the
 * simulation.
 */
@NullMarked
package dev.goose.internal.optimise.json;

import org.jspecify.annotations.NullMarked;
