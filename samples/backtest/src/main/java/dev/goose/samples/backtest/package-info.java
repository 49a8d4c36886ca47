/** A sample: backtests a moving-average crossover on daily prices. Start with {@code Momentum}. */
@NullMarked
package dev.goose.samples.backtest;

import org.jspecify.annotations.NullMarked;
