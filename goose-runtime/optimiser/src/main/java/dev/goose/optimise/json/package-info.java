/**
 * Pipelines of passes that JSON names, and the plug-ins that add names. It may use the optimisers
 * and the graph formats.
 */
@NullMarked
package dev.goose.optimise.json;

import org.jspecify.annotations.NullMarked;
