package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs the task once for each element of a collection, each value of a map, or each key of a task
 * that is itself mapped. Without it, a mapped task is gathered as a {@code Map} from key to value.
 * A {@code Map} with it gathers only some of the axes of a cross product.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface Each {
  /** The source, if the parameter's own name differs from it. */
  String value() default "";
}
