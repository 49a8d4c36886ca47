/**
 * The driver's side of the cache. {@link dev.goose.internal.cache.keys.CachePlanner} gives each
 * call a key from fingerprints of its code, inputs and files, and decides which calls to load, run
 * or skip. It may use the cache's folder, flows, programs, stages and the analysis of code. A
 * pipeline that caches nothing loads none of it.
 */
@NullMarked
package dev.goose.internal.cache.keys;

import org.jspecify.annotations.NullMarked;
