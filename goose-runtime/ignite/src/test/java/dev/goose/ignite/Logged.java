package dev.goose.ignite;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What GOOSE logs until this is closed. */
final class Logged extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.goose");
  private final StringBuilder text = new StringBuilder();

  Logged() {
    logger.addHandler(this);
  }

  synchronized String text() {
    return text.toString();
  }

  void await(String wanted) {
    OnRealMachines.await("a log of: " + wanted, () -> text().contains(wanted));
  }

  @Override
  public synchronized void publish(LogRecord record) {
    text.append(record.getMessage()).append('\n');
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
