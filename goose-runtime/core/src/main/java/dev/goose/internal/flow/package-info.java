/**
 * What a blueprint declares, in the form that the runtime reads: its values, statements and
 * policies. It may use {@code dev.goose.flow}, whose builders make these.
 */
@NullMarked
package dev.goose.internal.flow;

import org.jspecify.annotations.NullMarked;
