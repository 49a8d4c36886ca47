package dev.goose.internal.events;

/** The time that a run has spent running. It stands still between passes. Thread-safe. */
public final class RunClock {
  private boolean running;
  private long nanosSoFar;
  private long origin;

  /** Goes on from where it was paused. */
  public synchronized void resume() {
    running = true;
    origin = System.nanoTime() - nanosSoFar;
  }

  /** Goes on from the reading of the driver's clock. */
  public synchronized void resumeAt(double seconds) {
    nanosSoFar = (long) (seconds * 1e9);
    resume();
  }

  public synchronized void pause() {
    running = false;
    nanosSoFar = System.nanoTime() - origin;
  }

  public synchronized double seconds() {
    return (running ? System.nanoTime() - origin : nanosSoFar) / 1e9;
  }

  /** Returns what {@link System#nanoTime} would have read at the start, had there been no pause. */
  public synchronized long origin() {
    return origin;
  }
}
