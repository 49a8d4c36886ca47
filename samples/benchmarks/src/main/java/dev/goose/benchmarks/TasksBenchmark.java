package dev.goose.benchmarks;

import com.linkedin.parseq.Engine;
import com.linkedin.parseq.EngineBuilder;
import com.linkedin.parseq.Task;
import dev.goose.Goose;
import dev.goose.benchmarks.tasks.FutureTasks;
import dev.goose.benchmarks.tasks.GooseTasks;
import dev.goose.benchmarks.tasks.ParSeqTasks;
import dev.goose.benchmarks.tasks.Shape;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.report.Report;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times what the runtime adds to each task, beside CompletableFuture and ParSeq. */
public final class TasksBenchmark {
  private static final int TASKS = 100_000;
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final long BUSY_NANOS = 10_000_000;
  private static final int BUSY_TASKS = 1000;

  private final Goose goose;
  private final ExecutorService pool = new ForkJoinPool(THREADS);
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Engine parSeq =
      new EngineBuilder().setTaskExecutor(pool).setTimerScheduler(timer).build();
  private int unseenFlows;

  private TasksBenchmark(Goose goose) {
    this.goose = goose;
  }

  public static void main(String[] args) throws Exception {
    Path history = Files.createTempDirectory("goose-tasks").resolve("history.db");
    try (Goose goose = Goose.builder().store("jdbc:sqlite:" + history).build()) {
      TasksBenchmark benchmark = new TasksBenchmark(goose);
      System.out.printf("%,d tasks on %d threads, median ns for each task%n", TASKS, THREADS);
      System.out.println("shape     repeat  future  ratio (target 1)   unseen  ParSeq  ratio");
      for (Shape shape : Shape.values()) {
        benchmark.compare(shape);
      }
      benchmark.fanOut();
      benchmark.utilisation();
      benchmark.timer.shutdown();
    }
  }

  private void compare(Shape shape) throws Exception {
    GooseTasks tasks = new GooseTasks(shape.name());
    Output<Object, Integer> last = shape.build(tasks, TASKS);
    Flow<Object> flow = tasks.flow();
    int answer = goose.run(flow, last);
    double repeat = nanosEach(60, answer, () -> () -> goose.run(flow, last));
    double future =
        nanosEach(60, answer, () -> () -> shape.build(new FutureTasks(pool), TASKS).join());
    double unseen = nanosEach(15, answer, () -> unseen(shape));
    double peer = nanosEach(5, answer, () -> parSeq(shape));
    System.out.printf(
        "%-8s %7.0f %7.0f %6.2f %19.0f %7.0f %6.2f%n",
        shape, repeat, future, repeat / future, unseen, peer, unseen / peer);
  }

  /** Builds a flow whose tasks have neither a plan nor a history, and returns a run of it. */
  private Callable<Integer> unseen(Shape shape) {
    GooseTasks tasks = new GooseTasks("Unseen" + unseenFlows++);
    Output<Object, Integer> last = shape.build(tasks, TASKS);
    return () -> goose.run(tasks.flow(), last);
  }

  private Callable<Integer> parSeq(Shape shape) {
    Task<Integer> task = shape.build(new ParSeqTasks(), TASKS);
    return () -> {
      parSeq.run(task);
      task.await();
      return task.get();
    };
  }

  private void fanOut() throws Exception {
    Blueprint.Builder<Object> builder = Blueprint.builder("FanOut");
    var each = builder.task("one").each(builder.input("keys")).returns(in -> 1);
    var sum =
        builder
            .task("sum")
            .reads(each)
            .returns(in -> in.<Map<?, Integer>>get(0).values().stream().mapToInt(n -> n).sum());
    Flow<Object> flow = builder.build().bind(IntStream.range(0, TASKS).boxed().toList());
    double repeat = nanosEach(60, TASKS, () -> () -> (Integer) goose.run(flow, sum));
    System.out.printf("The fan-in as one mapped task, repeated: %.0f%n", repeat);
  }

  private void utilisation() {
    Blueprint.Builder<Object> builder = Blueprint.builder("Busy");
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    builder
        .task("busy")
        .each(builder.input("keys"))
        .returns(
            in -> {
              long end = threads.getCurrentThreadCpuTime() + BUSY_NANOS;
              while (threads.getCurrentThreadCpuTime() < end) {
                Thread.onSpinWait();
              }
              return 1;
            });
    Flow<Object> flow = builder.build().bind(IntStream.range(0, BUSY_TASKS).boxed().toList());
    for (String run : new String[] {"without", "with"}) {
      long start = System.nanoTime();
      Report report = goose.run(flow).report();
      double busy = 100.0 * BUSY_TASKS * BUSY_NANOS / THREADS / (System.nanoTime() - start);
      System.out.printf(
          "Tasks of 10 ms of CPU, %s history: cores %.1f%% busy (target 95%%), predicted %.2f s of %.2f s%n",
          run, busy, report.predictedSeconds(), report.seconds());
    }
  }

  /** Returns the median of the later half of some runs, each prepared off the clock. */
  private static double nanosEach(int runs, int answer, Supplier<Callable<Integer>> prepare)
      throws Exception {
    long[] nanos = new long[2 * runs];
    System.gc();
    for (int i = 0; i < nanos.length; i++) {
      Callable<Integer> run = prepare.get();
      long start = System.nanoTime();
      int result = run.call();
      nanos[i] = System.nanoTime() - start;
      if (result != answer) {
        throw new IllegalStateException("Expected " + answer + ", but got " + result);
      }
    }
    Arrays.sort(nanos, runs, nanos.length);
    return (double) nanos[runs + runs / 2] / TASKS;
  }
}
