package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method {@code (T, T) -> T} that folds a mapped task in key order as its results
 * arrive, so that they are never all held. It must be associative. Folding no keys is an error.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Reduce {
  /** The mapped task or output to fold. */
  String value();

  /** The one axis to fold, leaving this task mapped over the others. Without it, all are folded. */
  String along() default "";
}
