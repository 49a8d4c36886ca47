package dev.goose.spi;

/**
 * Where jobs run. Implement {@link LocalExecutor} for threads of this JVM, or {@link
 * RemoteExecutor} for other JVMs, and give it to {@code Goose.on}.
 *
 * <p>Every method may be called from any thread, and from several at once.
 */
public sealed interface Executor extends AutoCloseable permits LocalExecutor, RemoteExecutor {
  /**
   * Frees the executor's threads and processes. Its Goose calls this once, when it closes, once its
   * runs have ended. It should not wait for jobs, since a task that was given up on may never end.
   */
  @Override
  void close();
}
