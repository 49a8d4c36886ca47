package dev.goose.tables;

import dev.goose.internal.tables.expression.Schema;

/**
 * A component of a record, as a column. The processor generates a constant for each, as {@link
 * dev.goose.annotations.Columns} describes; the constructors are for that code.
 *
 * @param <R> the record
 * @param <T> the component's type, boxed
 */
public sealed interface Column<R, T> {
  /** Returns the component's name. */
  default String name() {
    return toString();
  }

  /** A column of numbers, whose sum has the type {@code S}. */
  final class OfNumber<R, T extends Number, S extends Number> extends Numeric<R, T, S>
      implements Column<R, T> {
    /**
     * For generated code alone.
     *
     * @hidden
     */
    public OfNumber(Class<R> record, String name) {
      super(Schema.of(record).field(name));
    }
  }

  /** A column of strings. */
  final class OfText<R> extends Text<R> implements Column<R, String> {
    /**
     * For generated code alone.
     *
     * @hidden
     */
    public OfText(Class<R> record, String name) {
      super(Schema.of(record).field(name));
    }
  }

  /** A column of dates or times. */
  final class OfTime<R, T> extends Temporal<R, T> implements Column<R, T> {
    /**
     * For generated code alone.
     *
     * @hidden
     */
    public OfTime(Class<R> record, String name) {
      super(Schema.of(record).field(name));
    }
  }

  /** A column of values that are only compared: an enum's constants, or times of day. */
  final class OfValue<R, T> extends Expression<R, T> implements Column<R, T> {
    /**
     * For generated code alone.
     *
     * @hidden
     */
    public OfValue(Class<R> record, String name) {
      super(Schema.of(record).field(name));
    }
  }

  /** A column of booleans. */
  final class OfBoolean<R> extends Condition<R> implements Column<R, Boolean> {
    /**
     * For generated code alone.
     *
     * @hidden
     */
    public OfBoolean(Class<R> record, String name) {
      super(Schema.of(record).field(name));
    }
  }
}
