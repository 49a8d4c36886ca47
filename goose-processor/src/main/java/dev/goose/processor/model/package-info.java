/**
 * A pipeline as it is declared, right or wrong, and as it is once its names are resolved. Nothing
 * here reports an error or writes a file.
 */
@NullMarked
package dev.goose.processor.model;

import org.jspecify.annotations.NullMarked;
