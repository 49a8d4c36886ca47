package dev.goose.cli.traces;

import dev.goose.cost.Call;
import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.internal.history.Parameters;
import dev.goose.internal.value.Hasher;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Makes ids for the rows of one file from what they say, not from how it is spelt or where they
 * stand. A row then counts once, even from a copy that was saved another way or has since grown.
 */
final class RowIds {
  private static final int DIGITS = 24;
  private static final Measure[] MEASURES = Measure.values();

  private final Map<String, Integer> seen = new HashMap<>();

  /** Returns an id, given whatever else tells this execution from others. */
  String next(Execution execution, String... marks) {
    Call call = execution.call();
    Hasher content = new Hasher().add(String.join("\0", marks)).add(call.task());
    content.add(execution.failed() ? -execution.count() : execution.count());
    content
        .add(Double.doubleToLongBits(call.inputBytes()))
        .add(EstimateQueries.formatKey(call.keyHash()));
    content.add(Parameters.format(call.parameters()));
    for (Measure measure : MEASURES) {
      if (!Double.isNaN(execution.amount(measure))) {
        content.add(measure.label()).add(Double.doubleToLongBits(execution.amount(measure)));
      }
    }
    // A task's ids start alike, and so lie together in the store's indexes.
    String id =
        HexFormat.of().toHexDigits(call.task().hashCode())
            + "-"
            + content.finish().substring(0, DIGITS);
    // Rows that are alike within a file are separate executions.
    int repeat = seen.merge(id, 1, Integer::sum);
    return repeat == 1 ? id : id + "-" + repeat;
  }
}
