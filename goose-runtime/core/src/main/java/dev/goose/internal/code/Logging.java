package dev.goose.internal.code;

import java.util.List;

/** The logging libraries. What they read goes into a log, and never into a task's result. */
public final class Logging {
  private static final List<String> PREFIXES =
      List.of(
          "java.lang.System$Logger",
          "java.util.logging.",
          "org.slf4j.",
          "org.apache.logging.",
          "org.apache.log4j.",
          "org.apache.commons.logging.",
          "ch.qos.logback.",
          "com.google.common.flogger.",
          "org.jboss.logging.",
          "org.tinylog.");

  private Logging() {}

  /** Returns whether a class, named with dots or slashes, belongs to one. */
  public static boolean includes(String className) {
    return PREFIXES.stream().anyMatch(className.replace('/', '.')::startsWith);
  }
}
