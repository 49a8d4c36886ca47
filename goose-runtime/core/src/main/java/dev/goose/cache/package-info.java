/**
 * Results kept between runs. On the driver, a {@link dev.goose.cache.Survey} gives each call a key
 * and decides which calls to load, run or skip; on a worker, a {@link dev.goose.cache.Shelf} loads
 * and keeps values. It may use flows, programs, storage and the codec. A pipeline that caches
 * nothing loads none of it.
 */
@NullMarked
package dev.goose.cache;

import org.jspecify.annotations.NullMarked;
