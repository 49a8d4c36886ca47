/**
 * What a driver and its workers say to each other over a {@link dev.goose.spi.Transport}, and how
 * values move between them. It may use the codec, the store and the scheduler's slices of jobs.
 */
@NullMarked
package dev.goose.internal.remote.protocol;

import org.jspecify.annotations.NullMarked;
