package dev.goose.ignite;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.ignite.IgniteLogger;
import org.apache.ignite.logger.NullLogger;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the first line of a running node's warnings, and all of each at the debug level. Those
 * of a node that is starting are advice on features that are not used here, and what keeps it from
 * starting is thrown.
 */
final class NodeLog extends NullLogger {
  private static final System.Logger LOG = System.getLogger("dev.goose.ignite");
  private static final int MOST_KINDS = 100;

  /** Ignite repeats some warnings a thousand times a second. */
  private static final Duration BETWEEN_REPEATS = Duration.ofMinutes(1);

  /** Ignite says these of each connection that it closes, and on its way to "Node FAILED". */
  private static final Pattern ROUTINE =
      Pattern.compile(
          "Failed to (shutdown socket|ping node|check connection to previous|send message to next)"
              + "|Failed to read magic header|Local node has detected failed nodes");

  private static final String REFUSED =
      "Refused a connection from a program that does not share this node's key";

  volatile boolean running;

  private final Map<String, AtomicLong> quietUntil = new ConcurrentHashMap<>();
  private final Consumer<@Nullable Throwable> causes;

  /** Takes what hears of each warning's cause, before anything is allocated to log it. */
  NodeLog(Consumer<@Nullable Throwable> causes) {
    this.causes = causes;
  }

  @Override
  public IgniteLogger getLogger(Object category) {
    return this;
  }

  @Override
  public void warning(String message) {
    warning(message, null);
  }

  @Override
  public void warning(String message, @Nullable Throwable cause) {
    causes.accept(cause);
    LOG.log(System.Logger.Level.DEBUG, message, cause);
    if (running && !ROUTINE.matcher(message).lookingAt()) {
      String headline = message.strip().split("\\[|\\R", 2)[0].strip();
      long now = System.nanoTime();
      if (quietUntil.size() > MOST_KINDS) {
        quietUntil.clear();
      }
      AtomicLong until = quietUntil.computeIfAbsent(headline, unused -> new AtomicLong(now));
      if (now - until.get() >= 0) {
        until.set(now + BETWEEN_REPEATS.toNanos());
        LOG.log(
            System.Logger.Level.WARNING,
            headline.contains("missing SSL configuration") ? REFUSED : "Ignite: " + headline);
      }
    }
  }

  @Override
  public void error(String message) {
    warning(message, null);
  }

  @Override
  public void error(String message, @Nullable Throwable cause) {
    warning(message, cause);
  }
}
