package dev.goose.cli.traces;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.history.Execution;
import dev.goose.history.Measure;
import dev.goose.history.Parameters;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Makes ids for the rows of one file from what they say, not from how it is spelt or where they
 * stand. A row then counts once, even from a copy that was saved another way or has since grown.
 */
final class RowIds {
  private final Map<UUID, Integer> seen = new HashMap<>();

  /** Returns an id, given whatever else tells this execution from others. */
  String next(Execution execution, String... marks) {
    StringBuilder content = new StringBuilder(String.join("\0", marks)).append('\0');
    content.append(execution.call().task()).append('\0').append(execution.failed());
    content.append(' ').append(execution.count());
    content.append(' ').append(Double.toHexString(execution.call().inputBytes()));
    execution.call().keyHash().ifPresent(key -> content.append(" key ").append(key));
    content.append(' ').append(Parameters.format(execution.call().parameters()));
    for (Measure measure : Measure.values()) {
      if (!Double.isNaN(execution.amount(measure))) {
        content.append(' ').append(measure).append(Double.toHexString(execution.amount(measure)));
      }
    }
    UUID digest = UUID.nameUUIDFromBytes(content.toString().getBytes(UTF_8));
    // Rows that are alike within a file are separate executions.
    int repeat = seen.merge(digest, 1, Integer::sum);
    return repeat == 1 ? digest.toString() : digest + "-" + repeat;
  }
}
