/**
 * What a run tells its caller, while it goes and afterwards. It may use the annotations and the
 * graph.
 */
@NullMarked
package dev.goose.report;

import org.jspecify.annotations.NullMarked;
