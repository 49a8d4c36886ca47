/**
 * Runs flows on a cluster. Ignite gives membership, transport and TLS, through GOOSE's {@linkplain
 * dev.goose.spi public interface for executors}, and the runtime does the rest.
 *
 * <p>The <i>driver</i> is the JVM that calls {@code Goose.run}. Its {@link
 * dev.goose.ignite.IgniteCluster} sends jobs to {@link dev.goose.ignite.Worker}s.
 */
@NullMarked
package dev.goose.ignite;

import org.jspecify.annotations.NullMarked;
