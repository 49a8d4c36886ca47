/**
 * What the clients of TESS and GEOS share with each other and with the services: JSON messages, and
 * calls over HTTP. It may use the graph formats and JSON. A program that names no URL never loads
 * it.
 */
@NullMarked
package dev.goose.internal.http;

import org.jspecify.annotations.NullMarked;
