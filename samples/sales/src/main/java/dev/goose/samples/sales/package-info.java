/** Two sums over one filtered table. It uses only GOOSE's public interface. */
@NullMarked
package dev.goose.samples.sales;

import org.jspecify.annotations.NullMarked;
