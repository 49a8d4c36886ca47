/**
 * What happens in a run, as one stream. Job runners and the dispatcher publish to it, a worker in
 * another JVM sends its part with each reply, and history, the report and the user's listeners all
 * subscribe. It may use programs, reports and the records of history.
 */
@NullMarked
package dev.goose.internal.events;

import org.jspecify.annotations.NullMarked;
