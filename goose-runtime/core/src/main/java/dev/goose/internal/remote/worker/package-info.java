/**
 * A worker's side of a run. It loads the driver's code, fetches each job's inputs, runs the job
 * with the same runner as a local run, and keeps the results. It may use the job runner and the
 * protocol, but not the driver's side.
 */
@NullMarked
package dev.goose.internal.remote.worker;

import org.jspecify.annotations.NullMarked;
