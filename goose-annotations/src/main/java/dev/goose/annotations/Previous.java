package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a parameter a mapped task's value for the key before, in the collection's order. That task
 * may be this one or one downstream, so that a state is carried from key to key.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Previous {
  /** The mapped task, if the parameter's own name differs from it. */
  String value() default "";

  /** The input or task whose value the first key gets. */
  String first();

  /** The axis to follow, if the task has several. The others run side by side. */
  String along() default "";
}
