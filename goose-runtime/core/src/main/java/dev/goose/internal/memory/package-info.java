/**
 * This JVM's heap, which all its runs share: how much of it values and calls may take, when a call
 * must wait, and when values must be spilled. It uses no other package.
 */
@NullMarked
package dev.goose.internal.memory;

import org.jspecify.annotations.NullMarked;
