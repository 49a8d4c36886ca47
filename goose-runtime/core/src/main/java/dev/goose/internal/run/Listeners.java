package dev.goose.internal.run;

import dev.goose.annotations.TaskContext;
import dev.goose.report.Progress;
import dev.goose.report.Report;
import dev.goose.report.RunListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Tells several listeners, and keeps their faults away from the run. */
public final class Listeners implements RunListener {
  private final List<RunListener> listeners;
  private final AtomicBoolean warned = new AtomicBoolean();

  public Listeners(List<RunListener> listeners) {
    this.listeners = List.copyOf(listeners);
  }

  public boolean isEmpty() {
    return listeners.isEmpty();
  }

  @Override
  public void taskStarted(TaskContext call) {
    tell(listener -> listener.taskStarted(call));
  }

  @Override
  public void taskSucceeded(TaskContext call, Duration elapsed) {
    tell(listener -> listener.taskSucceeded(call, elapsed));
  }

  @Override
  public void taskFailed(TaskContext call, Throwable cause, boolean willRetry) {
    tell(listener -> listener.taskFailed(call, cause, willRetry));
  }

  @Override
  public void progressed(Progress progress) {
    tell(listener -> listener.progressed(progress));
  }

  @Override
  public void finished(Report report) {
    tell(listener -> listener.finished(report));
  }

  private void tell(Consumer<RunListener> event) {
    for (RunListener listener : listeners) {
      try {
        event.accept(listener);
      } catch (RuntimeException e) {
        var level =
            warned.getAndSet(true) ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING;
        System.getLogger("dev.goose").log(level, "A run listener threw, and the run goes on", e);
      }
    }
  }
}
