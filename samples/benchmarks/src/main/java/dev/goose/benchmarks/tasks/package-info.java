/** Graphs of tiny tasks, each written for GOOSE and for its peers. */
@NullMarked
package dev.goose.benchmarks.tasks;

import org.jspecify.annotations.NullMarked;
