/**
 * Says what tasks are expected to cost, and writes that on graphs. It may use the graph model and
 * nothing else.
 */
@NullMarked
package dev.goose.cost;

import org.jspecify.annotations.NullMarked;
