/**
 * The immutable graph that the processor, the optimisers and the runtime share. It knows nothing of
 * the rest of GOOSE, nor of any task's code.
 */
@NullMarked
package dev.goose.graph;

import org.jspecify.annotations.NullMarked;
