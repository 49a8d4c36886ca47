/**
 * Values as bytes, for another JVM to read: a worker, or a later run. A value comes back exactly as
 * it was, or is refused.
 *
 * <p>General serialisers rebuild an object by calling its constructor, {@code add} or {@code
 * readObject}, and any of those can change it. This codec runs none of them. It copies the graph of
 * objects field by field, private and transient fields and the JDK's own classes included, so one
 * rule covers every class. The rule has three exceptions:
 *
 * <ul>
 *   <li>what only one JVM has, such as a thread or an open file, is refused;
 *   <li>what code compares by identity, such as an enum or a constant, is looked up by name;
 *   <li>a hash table whose keys hash differently in the reader is filled again.
 * </ul>
 *
 * <p>Both sides must have the same classes and the same release of Java. It may use the
 * annotations, values and storage.
 */
@NullMarked
package dev.goose.internal.codec;

import org.jspecify.annotations.NullMarked;
