/**
 * What values occupy and who keeps it: scratch files, the leases that keep them alive, and sizes.
 * It may use the annotations and reports.
 */
@NullMarked
package dev.goose.storage;

import org.jspecify.annotations.NullMarked;
