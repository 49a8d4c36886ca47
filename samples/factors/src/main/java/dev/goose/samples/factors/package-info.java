/** Research on daily prices, in tables alone. It uses only GOOSE's public interface. */
@NullMarked
package dev.goose.samples.factors;

import org.jspecify.annotations.NullMarked;
