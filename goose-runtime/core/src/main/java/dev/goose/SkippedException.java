package dev.goose;

/** An output was asked for that has no value, since a condition skipped its task. */
public final class SkippedException extends GooseException {
  private static final long serialVersionUID = 1;

  private final String condition;

  /** Takes the output, its condition, and the value that the condition had. */
  public SkippedException(String output, String condition, boolean value) {
    super("'%s' was skipped, since '%s' is %s".formatted(output, condition, value));
    this.condition = condition;
  }

  /** Returns the name of the boolean input or task; inside a sub-pipeline, a path. */
  public String condition() {
    return condition;
  }
}
