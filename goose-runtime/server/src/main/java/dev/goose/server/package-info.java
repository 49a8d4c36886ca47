/**
 * TESS and GEOS over HTTP, as {@code openapi.json} beside these classes describes them. {@link
 * dev.goose.server.Services} starts either or both. It may use history, costs, plans and the
 * optimisers, and never runs a task.
 */
@NullMarked
package dev.goose.server;

import org.jspecify.annotations.NullMarked;
