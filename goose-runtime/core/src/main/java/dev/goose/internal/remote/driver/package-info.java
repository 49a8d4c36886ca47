/**
 * The driver's side of a run on other JVMs. It sends slices of jobs to workers, and holds only
 * handles to their results. Every handle remembers the slice that made it, so a lost value can be
 * computed again. It may use the dispatcher and the protocol, but not the worker's side.
 */
@NullMarked
package dev.goose.internal.remote.driver;

import org.jspecify.annotations.NullMarked;
