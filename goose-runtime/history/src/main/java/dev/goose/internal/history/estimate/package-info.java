/**
 * Learns how one measure of one task follows its calls. {@code Predictor} is the way in. It may use
 * {@code dev.goose.cost}, and knows nothing of stores.
 */
@NullMarked
package dev.goose.internal.history.estimate;

import org.jspecify.annotations.NullMarked;
