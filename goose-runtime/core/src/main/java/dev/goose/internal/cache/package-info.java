/**
 * Results kept between runs. On the driver, a {@link dev.goose.internal.cache.CachePlanner} gives
 * each call a key and decides which calls to load, run or skip; on a worker, a {@link
 * dev.goose.internal.cache.WorkerCache} loads and keeps values. It may use flows, programs, storage
 * and the codec. A pipeline that caches nothing loads none of it.
 */
@NullMarked
package dev.goose.internal.cache;

import org.jspecify.annotations.NullMarked;
