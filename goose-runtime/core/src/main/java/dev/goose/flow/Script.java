package dev.goose.flow;

/**
 * What a pipeline compiled by the first version of goose-processor links to. It only says that the
 * pipeline must be recompiled, which a {@link NoClassDefFoundError} would not.
 *
 * @hidden
 */
public final class Script {
  /**
   * What such a pipeline's generated class implements.
   *
   * @hidden
   */
  public interface Methods {}

  /** Refuses a pipeline that has no outputs. */
  public Script(Class<?> pipeline, String name) {
    throw outdated(pipeline);
  }

  /** Refuses the graph class that calls this for its first constant. */
  @SuppressWarnings("DoNotCallSuggester") // Only code that is already compiled calls it.
  public static Output<?, ?> output(String name) {
    throw outdated(
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
  }

  /** An error, because the JVM would wrap an exception in one that has no message. */
  private static LinkageError outdated(Class<?> type) {
    return new IncompatibleClassChangeError(
        type.getName()
            + " was compiled with an older goose-processor. Recompile it, from clean, with the"
            + " goose-processor of the same version as this goose-runtime.");
  }
}
