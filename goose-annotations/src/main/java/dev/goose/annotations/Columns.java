package dev.goose.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Generates typed column constants for a record, and for the records declared directly in a type.
 * On {@code record Trade(double price)} it gives {@code TradeColumns.PRICE}; on a class {@code
 * Desk} that declares that record, {@code DeskColumns.Trade.PRICE}. A {@link Pipeline} with a table
 * in any signature has them without asking.
 */
@Documented
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
public @interface Columns {}
