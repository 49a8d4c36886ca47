package dev.goose.internal.events;

import dev.goose.history.Execution;
import dev.goose.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Tells history what one run's work cost. A pass's calls go in one batch, from which history learns
 * how wide its fan-outs are. Thread-safe.
 */
public final class HistoryWriter implements Consumer<RunEvent> {
  private final History history;
  private final List<Execution> calls = new ArrayList<>();
  private final List<Execution> lazyWork = new ArrayList<>();

  public HistoryWriter(History history) {
    this.history = history;
  }

  @Override
  public synchronized void accept(RunEvent event) {
    if (event instanceof RunEvent.AttemptsMeasured measured) {
      calls.addAll(measured.executions());
    } else if (event instanceof RunEvent.WorkMeasured work) {
      lazyWork.add(work.execution());
    } else if (event instanceof RunEvent.PassEnded) {
      flush(calls);
    } else if (event instanceof RunEvent.RunClosed) {
      flush(lazyWork);
    }
  }

  private void flush(List<Execution> executions) {
    if (!executions.isEmpty()) {
      history.record(List.copyOf(executions));
      executions.clear();
    }
  }
}
