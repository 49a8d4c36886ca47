package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the source of a parameter whose own name differs from it. On a component of the record that
 * a {@link Use} method returns with {@link Outputs}, it names the sub-pipeline's output.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
public @interface From {
  /** The input, resource, task or output to read. */
  String value();
}
