package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class of tables, whose one type argument is the record of a row. A parameter of such a
 * class may name any record with some of the producer's components, and is given {@code
 * table.select(ThatRecord.class)}.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
public @interface Tabular {}
