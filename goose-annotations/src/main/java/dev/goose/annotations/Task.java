package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method as a task. Each parameter names an input, a resource, or another task or
 * output. A task must not change its arguments, since all readers share one value.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Task {
  /** How many more times to try after a failure, with a growing pause in between. */
  int retries() default 0;

  /**
   * The longest that one attempt may take, such as {@code "500ms"}, {@code "30s"} or {@code "2h"}.
   */
  String timeout() default "";

  /** How many of a worker's cores the task occupies: 0 if it waits rather than computes. */
  int cpus() default 1;

  /** How much of a worker's memory to set aside, such as {@code "512MB"} or {@code "2GiB"}. */
  String memory() default "";

  /** How many of a worker's GPUs the task occupies. */
  int gpus() default 0;

  /** Labels that a worker must have to run the task. */
  String[] requires() default {};

  /** The most calls that may run at once over the whole run, or 0 for no limit. */
  int maxConcurrent() default 0;

  /**
   * Tasks that must finish first, though their values are not read. A mapped task is awaited for
   * the same key if this task is mapped over all its axes, and otherwise for every key.
   */
  String[] after() default {};

  /** A boolean input or task that must be true, or this is skipped. A mapped one pairs by key. */
  String when() default "";

  /** A boolean input or task that must be false, or this is skipped. */
  String unless() default "";

  /** Whether to run once for each combination of keys of unrelated {@link Each} parameters. */
  boolean cross() default false;

  /**
   * Whether to keep the result between runs, for each key. It is reused until the task's code, its
   * inputs, the files that they name, or anything upstream changes.
   */
  boolean cache() default false;

  /**
   * How long a cached result may be reused, such as {@code "12h"}, for a task that reads the
   * outside world. One that takes a {@link Resource} is reused only if it has this.
   */
  String expires() default "";

  /** Any text. Changing it makes misses of the cached results, for a change GOOSE cannot see. */
  String version() default "";
}
