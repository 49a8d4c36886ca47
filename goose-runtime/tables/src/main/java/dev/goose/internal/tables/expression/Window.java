package dev.goose.internal.tables.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A term that reads other rows of a row's partition. Rows that tie in its order keep the table's.
 *
 * @param givenPartition null while {@code Expression.over} may still give it
 * @param givenOrder null while {@code Expression.orderBy} may still give it
 */
public record Window(
    Call function,
    Frame frame,
    @Nullable List<Term> givenPartition,
    @Nullable List<SortKey> givenOrder)
    implements Term {

  /**
   * Returns a window with no partition yet. A window inside it that has been given a partition or
   * an order is complete, so that nothing given to this one changes it.
   */
  public static Window of(Call function, Frame frame, @Nullable List<SortKey> order) {
    return new Window(function, frame, null, order)
        .withParts(part -> changeAll(part, inner -> inner.isPlaced() ? inner.completed() : inner));
  }

  public static Window numbering(List<SortKey> order) {
    return of(Call.of(Operator.ROW_NUMBER, ColumnType.LONG, List.of()), Frame.PARTITION, order);
  }

  /** Gives a partition to each window in a term that has none. */
  public static Term partitioned(Term term, List<Term> keys) {
    return changeSome(
        term,
        "over",
        it ->
            it.givenPartition == null
                ? new Window(it.function, it.frame, keys, it.givenOrder)
                : it);
  }

  /** Gives an order to each window in a term that has none. */
  public static Term ordered(Term term, List<SortKey> keys) {
    return changeSome(
        term,
        "orderBy",
        it ->
            it.givenOrder == null
                ? new Window(it.function, it.frame, it.givenPartition, keys)
                : it);
  }

  public List<Term> partition() {
    return Objects.requireNonNullElse(givenPartition, List.of());
  }

  public List<SortKey> order() {
    return Objects.requireNonNullElse(givenOrder, List.of());
  }

  public Operator operator() {
    return function.operator();
  }

  @Override
  public ColumnType type() {
    return function.type();
  }

  @Override
  public boolean nullable() {
    return function.nullable() || frame.least() > 0 || frame.kind() == Frame.Kind.TIME;
  }

  @Override
  public int depth() {
    return 1 + parts().stream().mapToInt(Term::depth).max().orElse(0);
  }

  @Override
  public int size() {
    return 1 + parts().stream().mapToInt(Term::size).sum();
  }

  @Override
  public List<Term> parts() {
    List<Term> parts = new ArrayList<>(function.operands());
    parts.addAll(partition());
    order().forEach(key -> parts.add(key.term()));
    return parts;
  }

  @Override
  public Window withParts(UnaryOperator<Term> change) {
    return new Window(
        function.withParts(change),
        frame,
        givenPartition == null ? null : givenPartition.stream().map(change).toList(),
        givenOrder == null ? null : givenOrder.stream().map(key -> key.with(change)).toList());
  }

  @Override
  public String toString() {
    return function.toString()
        + frame
        + (partition().isEmpty() ? "" : " over " + partition())
        + (order().isEmpty() ? "" : " by " + order());
  }

  private boolean isPlaced() {
    return givenPartition != null || (givenOrder != null && !operator().numbersRows());
  }

  private Window completed() {
    return new Window(function, frame, partition(), order())
        .withParts(part -> changeAll(part, Window::completed));
  }

  private static Term changeSome(Term term, String method, UnaryOperator<Window> change) {
    Term changed = changeAll(term, change);
    if (changed.equals(term)) {
      throw new IllegalArgumentException(
          "%s has nothing to apply to in '%s'. Call it once, after lag, lead, difference, a rank, rolling or cumulative; a rank has its order already."
              .formatted(method, term));
    }
    return changed;
  }

  private static Term changeAll(Term term, UnaryOperator<Window> change) {
    Term rebuilt = term.withParts(part -> changeAll(part, change));
    return rebuilt instanceof Window window ? change.apply(window) : rebuilt;
  }
}
