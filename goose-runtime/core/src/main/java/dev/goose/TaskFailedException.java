package dev.goose;

import dev.goose.annotations.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task failed after its retries, and the run needed it. The cause is what the task threw. */
public final class TaskFailedException extends GooseException {
  private static final long serialVersionUID = 1;
  private static final int MOST_DESCRIBED = 10;

  private final String task;

  /** Null in a copy that was serialised, since keys need not be serialisable. */
  private final transient @Nullable List<Outcome.Failure<?>> failures;

  /** Takes the task, its keys and what it threw. */
  public TaskFailedException(Outcome.Failure<?> failure) {
    this(List.of(failure));
  }

  /** Takes the failures of a run that kept going, of which there is at least one. */
  public TaskFailedException(List<Outcome.Failure<?>> failures) {
    super(describe(failures), failures.get(0).cause());
    this.failures = List.copyOf(failures);
    task = failures.get(0).task();
    failures.stream()
        .limit(MOST_DESCRIBED)
        .skip(1)
        .map(Outcome.Failure::cause)
        .forEach(this::addSuppressed);
  }

  /** Returns the task's name; inside a sub-pipeline, a path such as {@code signal/close}. */
  public String task() {
    return task;
  }

  /** Returns the keys that it failed for, outermost first; none if it is not mapped. */
  public List<Object> keys() {
    return failures == null ? List.of() : failures.get(0).keys();
  }

  /** Returns this failure and, after {@link Goose.Builder#keepGoing()}, all the others. */
  public List<Outcome.Failure<?>> failures() {
    return failures == null ? List.of() : failures;
  }

  private static String describe(List<Outcome.Failure<?>> failures) {
    if (failures.size() == 1) {
      return failures.get(0).toString();
    }
    StringBuilder text = new StringBuilder(failures.size() + " calls failed:");
    failures.stream()
        .limit(MOST_DESCRIBED)
        .forEach(failure -> text.append("%n  %s".formatted(failure)));
    int more = failures.size() - MOST_DESCRIBED;
    return text + (more > 0 ? "%n  ... and %s more".formatted(more) : "");
  }
}
