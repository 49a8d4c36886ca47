package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface or class whose {@link Task} methods make up a pipeline. For a pipeline {@code
 * X}, javac checks the tasks and generates {@code XGraph}. A nested record named {@code Inputs}
 * declares what the caller supplies.
 *
 * <pre>
 * &#64;Pipeline
 * interface Words {
 *   record Inputs(String text) {}
 *
 *   &#64;Task static List&lt;String&gt; words(String text) { return List.of(text.split(" ")); }
 *   &#64;Task static int count(List&lt;String&gt; words) { return words.size(); }
 * }
 * </pre>
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Pipeline {}
