/**
 * What a task's bytecode says of it. {@link dev.goose.internal.code.ReachableCode} digests all the
 * code that it can reach, and {@link dev.goose.internal.code.ReadAnalysis} finds what it can read
 * besides its arguments. The cache puts both in its keys, and a cluster checks the second on its
 * workers. It may use flows and values.
 */
@NullMarked
package dev.goose.internal.code;

import org.jspecify.annotations.NullMarked;
