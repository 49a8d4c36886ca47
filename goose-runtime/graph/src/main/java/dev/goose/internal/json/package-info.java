/**
 * Jackson databind, set up once for services, reports and plans. It may use the graph formats.
 * Databind is slow to load, so a run that names no URL and writes no report never comes here.
 */
@NullMarked
package dev.goose.internal.json;

import org.jspecify.annotations.NullMarked;
