package dev.goose.internal.events;

import dev.goose.report.RunListener;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Tells one of the user's listeners of events, and keeps its faults away from the run. */
public final class ListenerAdapter implements Consumer<RunEvent> {
  private final RunListener listener;
  private final AtomicBoolean warned = new AtomicBoolean();

  public ListenerAdapter(RunListener listener) {
    this.listener = listener;
  }

  @Override
  public void accept(RunEvent event) {
    try {
      if (event instanceof RunEvent.AttemptStarted started) {
        listener.taskStarted(started.call());
      } else if (event instanceof RunEvent.AttemptSucceeded succeeded) {
        listener.taskSucceeded(succeeded.call(), succeeded.elapsed());
      } else if (event instanceof RunEvent.AttemptFailed failed) {
        listener.taskFailed(failed.call(), failed.cause(), failed.willRetry());
      } else if (event instanceof RunEvent.Progressed progressed) {
        listener.progressed(progressed.progress());
      } else if (event instanceof RunEvent.RequestEnded ended) {
        listener.finished(ended.report().get());
      }
    } catch (RuntimeException e) {
      var level = warned.getAndSet(true) ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING;
      System.getLogger("dev.goose").log(level, "A run listener threw, and the run goes on", e);
    }
  }
}
