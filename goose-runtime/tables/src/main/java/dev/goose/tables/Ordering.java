package dev.goose.tables;

import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import java.util.List;

/**
 * A key to sort or rank rows of {@code R} by, such as {@link Expression#descending()}. An
 * expression by itself is ascending. Null and NaN have no rank, and take none from other rows.
 */
public sealed class Ordering<R> permits Expression {
  final SortKey key;

  Ordering(SortKey key) {
    this.key = key;
  }

  /** The place by this key, from 1. Ties share their first place: 1, 2, 2, 4. */
  public final Numeric<R, Long, Long> rank() {
    return new Numeric<>(ranking(Operator.RANK, ColumnType.LONG));
  }

  /** As {@link #rank}, with no gap after a tie: 1, 2, 2, 3. */
  public final Numeric<R, Long, Long> denseRank() {
    return new Numeric<>(ranking(Operator.DENSE_RANK, ColumnType.LONG));
  }

  /** As {@link #rank}, but ties share the mean of their places: 1, 2.5, 2.5, 4. */
  public final Numeric<R, Double, Double> meanRank() {
    return new Numeric<>(ranking(Operator.MEAN_RANK, ColumnType.DOUBLE));
  }

  /**
   * Numbers every row by this key, from 1. Ties keep the table's order, and nulls and NaN come
   * last.
   */
  public final Numeric<R, Long, Long> rowNumber() {
    return new Numeric<>(
        Window.numbering(List.of(new SortKey(Numeric.withoutNaN(key.term()), key.descending()))));
  }

  private Term ranking(Operator operator, ColumnType type) {
    Term value = Numeric.withoutNaN(key.term());
    return Window.of(
        Term.Call.of(operator, type, List.of(value)),
        Frame.PARTITION,
        List.of(new SortKey(value, key.descending())));
  }
}
