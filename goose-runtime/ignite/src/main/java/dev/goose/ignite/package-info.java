/**
 * Runs flows on a cluster. Ignite gives membership, transport, remote calls and TLS; the runtime's
 * one scheduler and job runner do the rest.
 *
 * <p>The <i>driver</i> is the JVM that calls {@code Goose.run}. Its {@link
 * dev.goose.ignite.IgniteCluster} sends slices of jobs to {@link dev.goose.ignite.Worker}s, and
 * holds only handles to their results. Each node keeps values in a depot, from which others fetch
 * directly. Every handle remembers the slice that made it, so a lost value can be made again.
 */
@NullMarked
package dev.goose.ignite;

import org.jspecify.annotations.NullMarked;
