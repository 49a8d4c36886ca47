/** The client of a GEOS. It may use the optimisers, their JSON and {@code dev.goose.http}. */
@NullMarked
package dev.goose.optimise.remote;

import org.jspecify.annotations.NullMarked;
