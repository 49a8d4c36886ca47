package dev.goose.history;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects, in place of the console, what any logger warns of during a test. */
public final class Warnings extends Handler implements BeforeEachCallback, AfterEachCallback {
  private final Logger root = Logger.getLogger("");
  private final List<String> messages = new CopyOnWriteArrayList<>();
  private List<Handler> replaced = List.of();

  public List<String> all() {
    return messages;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    replaced = List.of(root.getHandlers());
    replaced.forEach(root::removeHandler);
    root.addHandler(this);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    root.removeHandler(this);
    replaced.forEach(root::addHandler);
  }

  @Override
  public void publish(LogRecord entry) {
    if (entry.getLevel().intValue() >= Level.WARNING.intValue()) {
      messages.add(new SimpleFormatter().format(entry));
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
