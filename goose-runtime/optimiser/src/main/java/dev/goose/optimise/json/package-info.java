/**
 * The optimisers' JSON: pipelines that name their passes, and plans and explanations as they are
 * written out. It may use the optimisers, plans and the graph formats.
 */
@NullMarked
package dev.goose.optimise.json;

import org.jspecify.annotations.NullMarked;
