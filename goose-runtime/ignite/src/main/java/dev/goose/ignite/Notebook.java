package dev.goose.ignite;

import dev.goose.internal.storage.Lease;
import dev.goose.internal.storage.Leases;
import dev.goose.internal.storage.WorkLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A worker's journal, which keeps what it is told until the driver collects it. Thread-safe. */
final class Notebook implements WorkLog {
  private static final int MOST_PARAGRAPHS = 20;
  private static final int MOST_NOTES = 100_000;

  /** One thing that the journal was told. */
  sealed interface Note {
    void copyTo(WorkLog journal);
  }

  private record Paragraph(String kind, String text) implements Note {
    @Override
    public void copyTo(WorkLog journal) {
      journal.explain(kind, () -> text);
    }
  }

  private record Timing(String operation, double seconds) implements Note {
    @Override
    public void copyTo(WorkLog journal) {
      journal.profile(operation, seconds);
    }
  }

  private record Charge(String task, double seconds) implements Note {
    @Override
    public void copyTo(WorkLog journal) {
      journal.charge(task, seconds);
    }
  }

  private record Memory(String work, double inputBytes, double seconds) implements Note {
    @Override
    public void copyTo(WorkLog journal) {
      journal.remember(work, inputBytes, seconds);
    }
  }

  private final List<Note> notes = new ArrayList<>();
  private final Leases leases = new Leases();
  private final Map<String, Paragraph> paragraphs = new HashMap<>();

  @Override
  public synchronized void explain(String kind, Supplier<String> paragraph) {
    if (paragraphs.size() < MOST_PARAGRAPHS || paragraphs.containsKey(kind)) {
      add(paragraphs.computeIfAbsent(kind, unused -> new Paragraph(kind, paragraph.get())));
    }
  }

  @Override
  public void profile(String operation, double seconds) {
    add(new Timing(operation, seconds));
  }

  @Override
  public void charge(String task, double seconds) {
    add(new Charge(task, seconds));
  }

  @Override
  public double recall(String work, double inputBytes) {
    return Double.NaN; // History is the driver's.
  }

  @Override
  public void remember(String work, double inputBytes, double seconds) {
    add(new Memory(work, inputBytes, seconds));
  }

  @Override
  public void freeWithRun(Lease lease) {
    leases.add(lease);
  }

  @Override
  public void freeWithOwner(Lease lease) {
    leases.add(lease); // The driver has its own copy of whatever was requested.
  }

  /** Returns the notes since the last call. */
  synchronized List<Note> collect() {
    List<Note> collected = List.copyOf(notes);
    notes.clear();
    return collected;
  }

  void close() {
    leases.close();
  }

  private synchronized void add(Note note) {
    if (notes.size() < MOST_NOTES) {
      notes.add(note);
    }
  }
}
