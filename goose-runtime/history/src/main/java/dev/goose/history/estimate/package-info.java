/**
 * Learns how one measure of one task follows its calls. {@link
 * dev.goose.history.estimate.Predictor} is the way in. It may use {@code dev.goose.cost}, and knows
 * nothing of stores.
 */
@NullMarked
package dev.goose.history.estimate;

import org.jspecify.annotations.NullMarked;
