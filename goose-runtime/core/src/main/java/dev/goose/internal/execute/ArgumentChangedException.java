package dev.goose.internal.execute;

import dev.goose.annotations.Outcome;
import java.time.Instant;
import java.util.List;

/** A task changed an argument that something else can still see. It ends the run. */
public final class ArgumentChangedException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private final String task;
  private final transient List<Object> keys;
  private final Instant since;

  ArgumentChangedException(String message, Attempt call, Instant since) {
    super(message);
    task = call.task();
    keys = call.keys();
    this.since = since;
  }

  /** Returns when the call began. Nothing that was finished before can rest on the change. */
  public Instant since() {
    return since;
  }

  /** Returns the failure of that call, which need not be the one that noticed. */
  Outcome.Failure<?> asFailure() {
    return new Outcome.Failure<>(task, keys, this);
  }
}
