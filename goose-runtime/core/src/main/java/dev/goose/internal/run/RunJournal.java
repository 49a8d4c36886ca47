package dev.goose.internal.run;

import dev.goose.cost.Call;
import dev.goose.graph.Cost;
import dev.goose.history.Execution;
import dev.goose.history.History;
import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.Leases;
import dev.goose.internal.storage.WorkLog;
import dev.goose.report.Profile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a run's deferred values have done, and what they still hold. Thread-safe. */
public final class RunJournal implements WorkLog {
  private static final int MOST_PARAGRAPHS = 30;

  private record Paragraph(String text, long alike) {
    @Override
    public String toString() {
      return alike == 0 ? text : "%s%n  ... and %d more like this".formatted(text, alike);
    }
  }

  private final @Nullable History history;
  private final Leases ofOwner;
  private final Leases ofRun = new Leases();
  private final Map<String, Paragraph> paragraphs = new LinkedHashMap<>();
  private final Map<String, Total> operations = new LinkedHashMap<>();
  private final Map<String, Double> charges = new LinkedHashMap<>();
  private final List<Execution> executions = new ArrayList<>();
  private long leftOut;

  public RunJournal(@Nullable History history, Leases ofOwner) {
    this.history = history;
    this.ofOwner = ofOwner;
  }

  @Override
  public synchronized void explain(String kind, Supplier<String> paragraph) {
    Paragraph first = paragraphs.get(kind);
    if (first != null) {
      paragraphs.put(kind, new Paragraph(first.text(), first.alike() + 1));
    } else if (paragraphs.size() < MOST_PARAGRAPHS) {
      paragraphs.put(kind, new Paragraph(paragraph.get(), 0));
    } else {
      leftOut++;
    }
  }

  @Override
  public synchronized void profile(String operation, double seconds) {
    operations.merge(operation, new Total(1, seconds), Total::plus);
  }

  @Override
  public synchronized void charge(String task, double seconds) {
    charges.merge(task, seconds, Double::sum);
  }

  @Override
  public double recall(String work, double inputBytes) {
    return history == null
        ? Double.NaN
        : history
            .lookUp(List.of(work))
            .estimate(Call.of(work, inputBytes))
            .get(Cost.Dimension.TIME)
            .orElse(Double.NaN);
  }

  @Override
  public synchronized void remember(String work, double inputBytes, double seconds) {
    executions.add(Execution.builder(Call.of(work, inputBytes)).seconds(seconds).build());
  }

  @Override
  public void freeWithRun(Lease lease) {
    ofRun.add(lease);
  }

  @Override
  public void freeWithOwner(Lease lease) {
    lease.retain();
    ofOwner.add(lease);
  }

  public synchronized String explanation() {
    StringBuilder text = new StringBuilder();
    paragraphs.values().forEach(paragraph -> text.append(paragraph).append(System.lineSeparator()));
    return leftOut == 0
        ? text.toString()
        : text + "... and " + leftOut + " more" + System.lineSeparator();
  }

  synchronized List<Profile.Entry> operations() {
    return Total.entries(operations, name -> name);
  }

  /** Returns the seconds that tasks have been charged, by their names in history. */
  synchronized Map<String, Double> charges() {
    return Map.copyOf(charges);
  }

  /** Frees what the run still holds, and then tells history all that was learnt. */
  public void close() {
    ofRun.close();
    synchronized (this) {
      if (history != null && !executions.isEmpty()) {
        history.record(List.copyOf(executions));
      }
    }
  }
}
