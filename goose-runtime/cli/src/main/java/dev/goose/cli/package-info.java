/** The {@code goose} command. It reads flags and files, and leaves the work to the libraries. */
@NullMarked
package dev.goose.cli;

import org.jspecify.annotations.NullMarked;
