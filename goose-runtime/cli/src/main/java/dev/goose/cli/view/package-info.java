/**
 * Puts a file into the visualiser's page, and serves the page. It may use the graph and its
 * formats, and knows nothing of the command line.
 */
@NullMarked
package dev.goose.cli.view;

import org.jspecify.annotations.NullMarked;
