package dev.goose.tables;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the name that a component has in CSV and Parquet files, both read and written.
 *
 * <pre>{@code
 * record Sale(int id, @ColumnName("Unit Price ($)") double price) {}
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface ColumnName {
  /** The name in files. As ever, its case, spaces, hyphens and underscores do not matter. */
  String value();
}
