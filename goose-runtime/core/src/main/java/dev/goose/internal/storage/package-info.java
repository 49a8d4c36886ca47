/**
 * What values occupy and who keeps it: scratch files, deferred values, the leases that keep them
 * alive, and sizes. It may use the annotations and reports.
 */
@NullMarked
package dev.goose.internal.storage;

import org.jspecify.annotations.NullMarked;
