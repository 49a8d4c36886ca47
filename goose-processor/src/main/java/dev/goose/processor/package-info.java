/**
 * The annotation processor: it reads each pipeline into a model, validates it, and writes its
 * graph. It uses only the standard compiler API, and of GOOSE only the annotations and the graph.
 */
@NullMarked
package dev.goose.processor;

import org.jspecify.annotations.NullMarked;
