/**
 * The steps of a program unrolled over keys: how cells are numbered, the calls of a stage as arrays
 * for an optimiser, the code that its jobs compile to, and all the calls as a graph. Runs, the
 * cache and the planning of dumps share it. It holds no values, and may use programs, plans and the
 * graph.
 */
@NullMarked
package dev.goose.internal.stage;

import org.jspecify.annotations.NullMarked;
