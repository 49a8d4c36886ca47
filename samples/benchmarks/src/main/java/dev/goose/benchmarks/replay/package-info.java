/** Recorded workflows as flows whose tasks sleep and write real files. */
@NullMarked
package dev.goose.benchmarks.replay;

import org.jspecify.annotations.NullMarked;
