package dev.goose;

import dev.goose.annotations.Outcome;
import java.util.List;

/** A task failed after its retries, and the run needed it. The cause is what the task threw. */
public final class TaskFailedException extends GooseException {
  private static final long serialVersionUID = 1;

  private final String task;
  private final transient List<Object> keys;

  /** Takes the task, its keys and what it threw. */
  public TaskFailedException(Outcome.Failure<?> failure) {
    super(failure.toString(), failure.cause());
    task = failure.task();
    keys = failure.keys();
  }

  /** Returns the task's name; inside a sub-pipeline, a path such as {@code signal/close}. */
  public String task() {
    return task;
  }

  /** Returns the keys that it failed for, outermost first; none if it is not mapped. */
  public List<Object> keys() {
    return keys;
  }
}
