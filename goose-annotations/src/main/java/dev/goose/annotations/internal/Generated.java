package dev.goose.annotations.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class that the processor wrote. Unlike the JDK's annotation of this name, it is visible
 * from every module that has a pipeline.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Generated {
  /** The version of the generated code, which a pipeline that uses this one must share. */
  int version();

  /**
   * An item for each method that has parameters: its name and theirs, between spaces. Class files
   * lose those names, and a pipeline that uses this one from a jar needs them, as do messages.
   */
  String[] signatures() default {};
}
