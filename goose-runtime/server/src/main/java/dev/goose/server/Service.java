package dev.goose.server;

import java.util.Map;
import java.util.function.Function;

/** TESS or GEOS: answers to messages, with nothing of how they travel. */
sealed interface Service extends AutoCloseable permits Tess, Geos {
  /** Returns what health, metrics and errors call the service. */
  String name();

  /** Returns how many requests it can usefully work on at once. */
  int concurrency();

  /** Returns, for each path, the function from a request's body to its reply's. */
  Map<String, Function<byte[], byte[]>> operations();

  /** Returns whether it can do its work, without waiting for anything. */
  boolean isUp();

  @Override
  void close();
}
