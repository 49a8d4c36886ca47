package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an abstract method that stands for another pipeline. Its parameters bind that pipeline's
 * inputs by name, and it returns the type of the chosen output, for one key.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Use {
  /** The sub-pipeline. */
  Class<?> value();

  /** The output to take. Leave it out with {@link Outputs}, where the components name several. */
  String output() default "";

  /** Whether to run once for each combination of keys of unrelated {@link Each} parameters. */
  boolean cross() default false;

  /** A boolean input or task that must be true, or this is skipped. A mapped one pairs by key. */
  String when() default "";

  /** A boolean input or task that must be false, or this is skipped. */
  String unless() default "";

  /** For a loop, the sub-pipeline's input that gets the {@link #output} of the round before. */
  String feeds() default "";

  /** For a loop, the sub-pipeline's boolean task that is true in the last round. */
  String until() default "";

  /** For a loop, the most rounds. To need more is a failure. */
  int limit() default 0;
}
