package dev.goose.internal.tables.usersql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Breaks the ties in the windows of a user's query. A key that is added to a window's order
 * separates rows that were peers, so it goes there only if they do not count. Otherwise it goes to
 * the function's own order, which leaves the frame as it was.
 */
final class WindowTieBreaker {
  private static final Set<String> BY_PEERS =
      Set.of("rank", "dense_rank", "rank_dense", "percent_rank", "cume_dist");
  private static final Set<String> BY_POSITION = Set.of("row_number", "ntile", "lag", "lead");
  private static final Set<String> BY_PLACE_IN_FRAME =
      Set.of("first_value", "last_value", "nth_value");
  private static final Set<String> ROW_OFFSETS =
      Set.of("EXPR_PRECEDING_ROWS", "EXPR_FOLLOWING_ROWS");
  private static final Set<String> UNBOUNDED = Set.of("UNBOUNDED_PRECEDING", "UNBOUNDED_FOLLOWING");
  private static final Set<String> EXCLUDING_PEERS = Set.of("GROUP", "TIES");

  private final RowKeys rowKeys;
  private final RowOrder rowOrder;

  WindowTieBreaker(RowKeys rowKeys, RowOrder rowOrder) {
    this.rowKeys = rowKeys;
    this.rowOrder = rowOrder;
  }

  void breakTies(SyntaxNode window, SyntaxNode select) {
    String function = window.function();
    List<SyntaxNode> order = window.nodes("orders");
    boolean hasOwnOrder = !window.nodes("arg_orders").isEmpty();
    // These read their frame only if they have an order of their own.
    if (function.equals("fill") || (BY_PEERS.contains(function) && !hasOwnOrder)) {
      return;
    }
    boolean ignoresFrame = BY_POSITION.contains(function) && !hasOwnOrder;
    boolean byPosition = ignoresFrame || frameCountsRows(window);
    boolean picks =
        BY_POSITION.contains(function)
            || BY_PLACE_IN_FRAME.contains(function)
            || SqlFunctions.needsOrder(function);
    if (order.isEmpty() && (byPosition || (picks && !hasOwnOrder))) {
      if (!window.nodes("partitions").isEmpty()) {
        throw TieBreaker.unordered(
            function, function + "(...) OVER (PARTITION BY symbol ORDER BY day)");
      } else if (!hasOwnOrder && rowOrder.reachesWindowsOf(select)) {
        return;
      }
    }
    if (ignoresFrame) {
      // A frame by range allows only one key.
      window.set("start", "UNBOUNDED_PRECEDING");
      window.set("end", "CURRENT_ROW_RANGE");
      window.set("exclude_clause", "NO_OTHER");
    }
    if (byPosition) {
      order.addAll(rowKeys.of(select));
    }
    if ((picks || SqlFunctions.choosesAmongTies(function)) && (hasOwnOrder || !byPosition)) {
      settleOwnOrder(window, select);
    }
  }

  private void settleOwnOrder(SyntaxNode window, SyntaxNode select) {
    String function = window.function();
    List<SyntaxNode> own = window.nodes("arg_orders");
    boolean choosing = SqlFunctions.choosesAmongTies(function);
    boolean distinct = window.text("distinct").equals("true");
    if (own.isEmpty() && (choosing || SqlFunctions.takesAny(function)) && isRunning(window)) {
      // With an order of its own, DuckDB would read the whole frame again for each row.
      throw new IllegalArgumentException(
          "The SQL calls %s() on a frame whose ties are in no order, so its value can change between runs. Count the frame in rows, as in OVER (ORDER BY day ROWS UNBOUNDED PRECEDING)."
              .formatted(function));
    }
    List<SyntaxNode> keys = new ArrayList<>();
    if (own.isEmpty() && !distinct) {
      keys.addAll(window.nodes("orders"));
    }
    keys.addAll(choosing || distinct ? OrderByNodes.byFirstArgument(window) : rowKeys.of(select));
    own.addAll(keys);
  }

  /** Returns whether the order of a row's peers decides which of them are in its frame. */
  private static boolean frameCountsRows(SyntaxNode window) {
    boolean hasOffset = bounds(window).anyMatch(ROW_OFFSETS::contains);
    if (!EXCLUDING_PEERS.contains(window.text("exclude_clause"))) {
      return hasOffset || bounds(window).anyMatch("CURRENT_ROW_ROWS"::equals);
    } else if (hasOffset) {
      throw new IllegalArgumentException(
          "The SQL counts a frame in ROWS and has EXCLUDE %s, so the order of ties decides its value, which can change between runs. Count it in GROUPS or by RANGE, or write EXCLUDE CURRENT ROW."
              .formatted(window.text("exclude_clause")));
    }
    return false;
  }

  /** Returns whether its frames differ from row to row, and reach an end of their partition. */
  private static boolean isRunning(SyntaxNode window) {
    return !window.nodes("orders").isEmpty()
        && bounds(window).filter(UNBOUNDED::contains).count() == 1;
  }

  private static Stream<String> bounds(SyntaxNode window) {
    return Stream.of(window.text("start"), window.text("end"));
  }
}
