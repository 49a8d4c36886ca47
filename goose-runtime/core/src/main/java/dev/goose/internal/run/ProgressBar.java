package dev.goose.internal.run;

import dev.goose.report.Progress;
import dev.goose.report.Report;
import dev.goose.report.RunListener;
import java.io.Console;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;

/** Draws one line of progress once a run has lasted two seconds, and wipes it at the end. */
public final class ProgressBar implements RunListener {
  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final int WIDTH = 24;
  private static final int LONGEST_NAME = 20;
  private static final String WIPE = "\r\033[K";

  private final PrintStream terminal;
  private boolean drawn;

  /** Draws on a stream that understands ANSI codes. */
  public ProgressBar(PrintStream terminal) {
    this.terminal = terminal;
  }

  /** Returns whether this process talks to a terminal that can redraw a line. */
  @SuppressWarnings("SystemConsoleNull") // Seen to below.
  public static boolean hasTerminal() {
    Console console = System.console();
    if (console == null || "dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      // JDK 22 to 24 offer a console even when output is redirected.
      return (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  @Override
  public synchronized void progressed(Progress progress) {
    if (progress.elapsed().compareTo(PATIENCE) < 0) {
      return;
    }
    int filled = (int) (WIDTH * progress.done() / Math.max(1, progress.known()));
    String name = progress.pipeline().substring(progress.pipeline().lastIndexOf('.') + 1);
    terminal.printf(
        Locale.ROOT,
        "%s%s [%s%s] %,d/%,d tasks %d:%02d",
        WIPE,
        name.substring(0, Math.min(name.length(), LONGEST_NAME)).replaceAll("\\p{Cntrl}", "?"),
        "#".repeat(filled),
        "-".repeat(WIDTH - filled),
        progress.done(),
        progress.known(),
        progress.elapsed().toMinutes(),
        progress.elapsed().toSecondsPart());
    terminal.flush();
    drawn = true;
  }

  @Override
  public synchronized void finished(Report report) {
    if (drawn) {
      terminal.print(WIPE);
      terminal.flush();
      drawn = false;
    }
  }
}
