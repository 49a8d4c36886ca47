/**
 * The folder of results that are kept between runs, and a worker's use of it: {@link
 * dev.goose.internal.cache.WorkerCache} loads and stores values as the driver decided. It may use
 * flows, programs, storage and the codec, but not the driver's side in {@code cache.keys}.
 */
@NullMarked
package dev.goose.internal.cache;

import org.jspecify.annotations.NullMarked;
