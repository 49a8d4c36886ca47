package dev.goose.internal.tables.query;

import dev.goose.internal.tables.duckdb.HeapColumn;
import dev.goose.internal.tables.duckdb.HeapRows;
import dev.goose.internal.tables.duckdb.HeapSpace;
import dev.goose.internal.tables.duckdb.KernelStep;
import dev.goose.internal.tables.duckdb.Sql;
import dev.goose.internal.tables.duckdb.Timings;
import dev.goose.internal.tables.expression.ColumnType;
import dev.goose.internal.tables.expression.Frame;
import dev.goose.internal.tables.expression.Operator;
import dev.goose.internal.tables.expression.SortKey;
import dev.goose.internal.tables.expression.Term;
import dev.goose.internal.tables.expression.Window;
import dev.goose.internal.tables.kernels.AggregateKind;
import dev.goose.internal.tables.kernels.OrderKey;
import dev.goose.internal.tables.kernels.ParallelLoop;
import dev.goose.internal.tables.kernels.Partitions;
import dev.goose.internal.tables.kernels.Ranking;
import dev.goose.internal.tables.kernels.RunningQuantile;
import dev.goose.internal.tables.kernels.Shift;
import dev.goose.internal.tables.kernels.SlidingAggregate;
import dev.goose.internal.tables.kernels.WindowFunction;
import dev.goose.internal.tables.kernels.WindowKernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Has kernels compute windows, with the results that {@link WindowSql} would give. */
final class HeapWindows {
  private static final Map<Operator, Ranking.Ties> RANKINGS =
      Map.of(
          Operator.ROW_NUMBER, Ranking.Ties.NEXT_NUMBER,
          Operator.RANK, Ranking.Ties.FIRST_PLACE,
          Operator.DENSE_RANK, Ranking.Ties.DENSE_PLACE,
          Operator.MEAN_RANK, Ranking.Ties.MEAN_PLACE);
  private static final Map<Operator, AggregateKind> STATISTICS =
      Map.of(
          Operator.COUNT_ROWS, AggregateKind.COUNT,
          Operator.COUNT, AggregateKind.COUNT,
          Operator.SUM, AggregateKind.SUM,
          Operator.MEAN, AggregateKind.MEAN,
          Operator.VARIANCE, AggregateKind.VARIANCE,
          Operator.DEVIATION, AggregateKind.DEVIATION,
          Operator.MIN, AggregateKind.MIN,
          Operator.MAX, AggregateKind.MAX,
          Operator.FIRST, AggregateKind.FIRST,
          Operator.LAST, AggregateKind.LAST);

  private final HeapRows rows;
  private final Map<List<SortKey>, List<Supplier<WindowFunction>>> byOrder = new LinkedHashMap<>();

  private final Map<List<SortKey>, List<Supplier<OrderKey>>> keys = new HashMap<>();

  private HeapWindows(HeapRows rows) {
    this.rows = rows;
  }

  static boolean canCompute(Plan.Windows windows) {
    return windows.outputs().values().stream().allMatch(HeapWindows::canCompute);
  }

  /** Adds windows to rows that have the same partitions. */
  static void add(Plan.Windows windows, HeapRows rows, Sql sql, HeapSpace space) {
    HeapWindows work = new HeapWindows(rows);
    windows.outputs().forEach(work::add);
    var batch = rows.finish(windows.carried());
    sql.prepare(new KernelStep(Timings.WINDOW, space, List.of(batch), work::compute));
  }

  private static boolean canCompute(Window window) {
    Operator operator = window.operator();
    return (operator.shifts()
            || RANKINGS.containsKey(operator)
            || STATISTICS.containsKey(operator)
            || isRunningQuantile(window))
        && window.function().operands().stream().allMatch(it -> HeapColumn.canHold(it.type()))
        && window.order().stream().allMatch(key -> HeapColumn.canHold(key.term().type()));
  }

  /** DuckDB's time for this grows with the square of a partition's rows. */
  private static boolean isRunningQuantile(Window window) {
    return window.operator() == Operator.QUANTILE && window.frame().kind() == Frame.Kind.CUMULATIVE;
  }

  private static String secondOperand(Window window) {
    return ((Term.Literal) window.function().operands().get(1)).text();
  }

  private void add(String name, Window window) {
    keys.computeIfAbsent(window.order(), order -> order.stream().map(rows::input).toList());
    byOrder
        .computeIfAbsent(window.order(), unused -> new ArrayList<>())
        .add(function(window, rows.output(name, window.type())));
  }

  private Supplier<WindowFunction> function(Window window, HeapColumn results) {
    Operator operator = window.operator();
    Ranking.Ties ties = RANKINGS.get(operator);
    if (ties != null) {
      return () -> new Ranking(ties, results.cells());
    }
    HeapColumn values = operator == Operator.COUNT_ROWS ? rows.hashes() : rows.input(value(window));
    if (operator.shifts()) {
      long by = Long.parseLong(secondOperand(window));
      return () -> new Shift(values.cells(), operator == Operator.LAG ? -by : by, results.cells());
    } else if (isRunningQuantile(window)) {
      double fraction = Double.parseDouble(secondOperand(window));
      return () -> new RunningQuantile(values.cells(), fraction, results.cells());
    }
    AggregateKind statistic =
        operator == Operator.SUM && window.type().isWhole()
            ? AggregateKind.WHOLE_SUM
            : Objects.requireNonNull(STATISTICS.get(operator));
    SlidingAggregate.Unit unit =
        switch (window.frame().kind()) {
          case PARTITION -> SlidingAggregate.Unit.NONE;
          case CUMULATIVE, ROWS -> SlidingAggregate.Unit.ROWS;
          case TIME -> SlidingAggregate.Unit.KEY;
        };
    long extent = extent(window);
    int least = window.frame().least();
    return () ->
        new SlidingAggregate(statistic, values.cells(), unit, extent, least, results.cells());
  }

  private static Term value(Window window) {
    Term value = window.function().operands().get(0);
    return window.operator() == Operator.MEAN && !value.type().isFloating()
        ? Term.Call.of(Operator.CONVERT, ColumnType.DOUBLE, List.of(value))
        : value;
  }

  /** Returns a frame's extent in rows, or in the unit of its time's cells. */
  private static long extent(Window window) {
    Frame frame = window.frame();
    if (frame.kind() == Frame.Kind.TIME && window.order().get(0).term().type() == ColumnType.DATE) {
      return TimeUnit.MICROSECONDS.toDays(frame.extent() - 1) + 1;
    }
    return frame.kind() == Frame.Kind.CUMULATIVE ? Integer.MAX_VALUE : frame.extent();
  }

  private void compute(ParallelLoop threads) {
    Partitions partitions = rows.partitions(threads);
    byOrder.forEach(
        (order, functions) -> {
          WindowKernel.run(
              partitions,
              Objects.requireNonNull(keys.get(order)).stream().map(Supplier::get).toList(),
              () -> functions.stream().map(Supplier::get).toList(),
              threads);
        });
  }
}
