package dev.goose;

import dev.goose.annotations.Outcome;
import dev.goose.execute.Tally;
import dev.goose.program.Program;
import dev.goose.program.Task;
import dev.goose.report.Profile;
import dev.goose.report.Report;
import dev.goose.report.StorageReport;
import dev.goose.storage.ScratchSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What a run's passes add up to. Its clock stands still between them. Thread-safe. */
final class Ledger {
  private final Program program;
  private final long[] calls;
  private final double[] seconds;
  private final List<Outcome.Failure<?>> tolerated = new ArrayList<>();
  private final List<PassPlanner> passes = new ArrayList<>();
  private long earlierNanos;
  private long passStart;
  private boolean running;

  Ledger(Program program) {
    this.program = program;
    calls = new long[program.tasks().size()];
    seconds = new double[calls.length];
  }

  synchronized void started(PassPlanner pass) {
    passes.add(pass);
    passStart = System.nanoTime();
    running = true;
  }

  synchronized void ended(List<Tally> tallies, List<Outcome.Failure<?>> failures) {
    earlierNanos += System.nanoTime() - passStart;
    running = false;
    tolerated.addAll(failures);
    for (Tally tally : tallies) {
      calls[tally.task().index()] += tally.calls();
      seconds[tally.task().index()] += tally.seconds();
    }
  }

  /** Returns the seconds that the run has spent running. */
  synchronized double now() {
    return (earlierNanos + (running ? System.nanoTime() - passStart : 0)) / 1e9;
  }

  synchronized List<PassPlanner> passes() {
    return List.copyOf(passes);
  }

  synchronized Profile profile() {
    double total = Arrays.stream(seconds).sum();
    List<Profile.Entry> entries = new ArrayList<>();
    for (Task task : program.tasks()) {
      int i = task.index();
      if (calls[i] > 0) {
        entries.add(
            new Profile.Entry(
                nameOf(task), calls[i], seconds[i], total == 0 ? 0 : seconds[i] / total));
      }
    }
    return new Profile(entries);
  }

  Report report(ScratchSpace scratch) {
    double end = now();
    var storage = new StorageReport(scratch.files(end), end, scratch.passedBudget());
    synchronized (this) {
      return new Report(program.name(), end, profile(), List.copyOf(tolerated), storage);
    }
  }

  /** Returns a task's name, after that of its pipeline if that is a sub-pipeline. */
  private String nameOf(Task task) {
    String qualified = task.qualifiedName();
    int dot = qualified.length() - task.name().length() - 1;
    boolean own = dot == program.name().length() && qualified.startsWith(program.name());
    return own ? task.name() : qualified.substring(qualified.lastIndexOf('.', dot - 1) + 1);
  }
}
