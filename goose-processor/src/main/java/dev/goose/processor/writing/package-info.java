/** Writes the Java source and the graph dump of a pipeline that has no faults. Uses the model. */
@NullMarked
package dev.goose.processor.writing;

import org.jspecify.annotations.NullMarked;
