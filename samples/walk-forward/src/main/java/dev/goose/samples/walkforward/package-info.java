/** Refits a model each month, starting from that of the month before, and trades the next on it. */
@NullMarked
package dev.goose.samples.walkforward;

import org.jspecify.annotations.NullMarked;
