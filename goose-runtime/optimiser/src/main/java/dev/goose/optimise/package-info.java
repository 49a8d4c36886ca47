/**
 * GEOS, the optimisers: passes that fuse and order a graph, and ways to compose and compare them.
 * They see only graphs, plans and costs, never a task's code or a database. The built-in ones are
 * written in {@code dev.goose.internal.optimise}.
 */
@NullMarked
package dev.goose.optimise;

import org.jspecify.annotations.NullMarked;
