package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that makes something from inputs, such as a connection pool, for tasks to
 * take by name. It is made once for each worker in a run, shared by that worker's threads, never
 * shipped, and closed at the end of the run if it is {@link AutoCloseable}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Resource {}
