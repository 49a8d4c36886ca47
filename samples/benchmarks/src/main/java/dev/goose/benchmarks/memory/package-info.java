/** Work that is larger than the heap, each shape beside the same with spilling written by hand. */
@NullMarked
package dev.goose.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
