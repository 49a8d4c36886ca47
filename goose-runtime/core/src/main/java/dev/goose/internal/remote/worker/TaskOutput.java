package dev.goose.internal.remote.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.annotations.TaskContext;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UnsupportedEncodingException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Supplier;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Catches what one job prints, and tells which of its calls printed it. All the work is done when
 * something is printed, so a job that prints nothing only joins and leaves a set.
 */
final class TaskOutput {
  private static final Set<TaskOutput> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    // A task that calls System.exit has often just printed why.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(TaskOutput::flush)));
  }

  private final Thread runner = Thread.currentThread();
  private final WorkerRun run;
  private final Supplier<@Nullable TaskContext> attempt;
  private volatile boolean printed;

  private TaskOutput(WorkerRun run, Supplier<@Nullable TaskContext> attempt) {
    this.run = run;
    this.attempt = attempt;
  }

  /** Wraps this JVM's console, unless that is done. What no task prints passes through. */
  static synchronized void install() {
    if (!(System.out instanceof Console)) {
      System.setOut(new Console(new Router(System.out, false)));
    }
    if (!(System.err instanceof Console)) {
      System.setErr(new Console(new Router(System.err, true)));
      renewConsoleHandlers();
    }
  }

  /** Does some work for a run on this thread, and waits for the driver to have what it printed. */
  static void capture(WorkerRun run, Supplier<@Nullable TaskContext> attempt, Runnable work) {
    TaskOutput job = new TaskOutput(run, attempt);
    RUNNING.add(job);
    try {
      work.run();
    } finally {
      RUNNING.remove(job);
      job.flush();
    }
  }

  private void flush() {
    if (printed) {
      run.output.endLinesOf(this);
      run.output.flush();
    }
  }

  /** Sends bytes to a driver if this thread works for one, and returns whether they are used up. */
  private static boolean forward(boolean error, byte[] bytes, int offset, int length) {
    Thread thread = Thread.currentThread();
    List<TaskOutput> jobs = RUNNING.stream().filter(job -> job.runsOn(thread)).toList();
    if (jobs.isEmpty()) {
      jobs = RUNNING.stream().filter(job -> job.mayBeHelpedBy(thread)).toList();
    }
    if (jobs.stream().map(job -> job.run).distinct().count() != 1) {
      return false;
    }
    TaskOutput job = jobs.get(0);
    TaskContext call = jobs.size() == 1 ? job.attempt.get() : null;
    job.printed = true;
    job.run.output.write(new OutputSender.Source(job, thread, error), call, bytes, offset, length);
    // Such a worker's console is its driver's.
    return job.run.host.sharesDisk();
  }

  private boolean runsOn(Thread thread) {
    return thread.equals(runner) || thread.equals(run.host.timeouts().threadWorkingFor(runner));
  }

  /** A thread that a task starts takes its loader, but those of parallel streams do not. */
  private boolean mayBeHelpedBy(Thread thread) {
    return thread instanceof ForkJoinWorkerThread
        || run.context.loader().equals(thread.getContextClassLoader());
  }

  /** A console handler keeps the stream that was standard error when it was made. */
  private static void renewConsoleHandlers() {
    Logger root = Logger.getLogger("");
    for (Handler old : root.getHandlers()) {
      if (old.getClass() == ConsoleHandler.class) {
        Handler fresh = new ConsoleHandler();
        fresh.setLevel(old.getLevel());
        fresh.setFilter(old.getFilter());
        fresh.setFormatter(old.getFormatter());
        try {
          fresh.setEncoding(UTF_8.name());
        } catch (UnsupportedEncodingException e) {
          throw new LinkageError("Every JDK has UTF-8", e);
        }
        root.removeHandler(old);
        root.addHandler(fresh);
      }
    }
  }

  /** Writes UTF-8, since the worker's own character set may lack what the driver's has. */
  private static final class Console extends PrintStream {
    Console(Router router) {
      super(router, true, UTF_8);
    }

    /** Stays open for later tasks, when one closes a writer that it has put around this. */
    @Override
    public void close() {
      flush();
    }
  }

  private static final class Router extends OutputStream {
    private final PrintStream own;
    private final boolean error;

    Router(PrintStream own, boolean error) {
      this.own = own;
      this.error = error;
    }

    @Override
    public void write(int oneByte) {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      if (!forward(error, bytes, offset, length)) {
        own.write(bytes, offset, length);
      }
    }

    @Override
    public void flush() {
      own.flush();
    }
  }
}
