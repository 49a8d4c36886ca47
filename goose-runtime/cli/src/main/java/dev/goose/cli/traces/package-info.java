/**
 * The files that {@code goose stats} reads and writes. It may use delimited files, the graph
 * formats, costs and history, and knows nothing of commands.
 */
@NullMarked
package dev.goose.cli.traces;

import org.jspecify.annotations.NullMarked;
