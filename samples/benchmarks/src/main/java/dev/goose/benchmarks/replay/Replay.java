package dev.goose.benchmarks.replay;

import dev.goose.annotations.DataFile;
import dev.goose.cost.CostAnnotator;
import dev.goose.flow.Arguments;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.flow.TaskBuilder;
import dev.goose.graph.Cost;
import dev.goose.graph.Cost.Dimension;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Graph;
import dev.goose.internal.graph.Topology;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * A recorded workflow, scaled to a given amount of work and bytes. Only the files that one task
 * writes and another reads are made.
 */
public final class Replay {
  private static final String PIPELINE = "Replay";
  private static final String IDLE = "idle";
  private static final byte[] ZEROS = new byte[1 << 16];

  /** A run of the idle task alone sends workers the whole pipeline. */
  public record WithIdleTask(Flow<Object> flow, Output<Object, Integer> idle) {}

  private final Graph workflow;
  private final double timeScale;
  private final List<List<DirectedEdge>> inputs = new ArrayList<>();

  /** For each task, the scaled size of each output that is read. */
  private final List<SortedMap<Integer, Long>> outputs = new ArrayList<>();

  private final Map<String, Cost> costs = new HashMap<>();

  public Replay(Graph workflow, double totalSeconds, double totalBytes) {
    this.workflow = workflow;
    timeScale = totalSeconds / secondsOf(workflow);
    for (int task = 0; task < workflow.nodes().size(); task++) {
      inputs.add(new ArrayList<>());
      outputs.add(new TreeMap<>());
    }
    for (DirectedEdge edge : workflow.edges()) {
      inputs.get(edge.target()).add(edge);
      outputs
          .get(edge.source())
          .put(edge.output(), (long) amount(edge.cost(), Dimension.BYTES_MOVED));
    }
    double scale = totalBytes / outputs.stream().mapToDouble(Replay::sum).sum();
    outputs.forEach(sizes -> sizes.replaceAll((output, bytes) -> Math.round(bytes * scale)));
    costs.put(PIPELINE + "." + IDLE, Cost.of(Dimension.TIME, 0).with(Dimension.BYTES_STORED, 0));
    for (int task = 0; task < outputs.size(); task++) {
      String name = PIPELINE + "." + name(task);
      costs.put(
          name,
          Cost.of(Dimension.TIME, seconds(task))
              .with(Dimension.BYTES_STORED, sum(outputs.get(task))));
      int part = 0;
      for (long bytes : outputs.get(task).values()) {
        costs.put(name + "[" + part++ + "]", Cost.of(Dimension.BYTES_STORED, (double) bytes));
      }
    }
  }

  /** Returns how long a workflow's tasks took in all. */
  public static double secondsOf(Graph workflow) {
    return workflow.nodes().stream().mapToDouble(node -> amount(node.cost(), Dimension.TIME)).sum();
  }

  /** Returns the recorded costs, as history would have them after a run. */
  public CostAnnotator costs() {
    return tasks -> call -> costs.getOrDefault(call.task(), Cost.unknown());
  }

  /** Returns the flow, and one more task of it that does nothing. */
  public WithIdleTask flowWithIdleTask() {
    Blueprint.Builder<Object> builder = declare((Runnable & Serializable) () -> {});
    Output<Object, Integer> idle = builder.task(IDLE).returns(in -> 0);
    return new WithIdleTask(builder.build().bind(), idle);
  }

  /** Returns the flow, whose tasks each run some code once their files are written. */
  public Flow<Object> flow(Runnable afterWriting) {
    return declare(afterWriting).build().bind();
  }

  private Blueprint.Builder<Object> declare(Runnable afterWriting) {
    Blueprint.Builder<Object> builder = Blueprint.builder(PIPELINE);
    int[] sources = workflow.edges().stream().mapToInt(DirectedEdge::source).toArray();
    int[] targets = workflow.edges().stream().mapToInt(DirectedEdge::target).toArray();
    for (int task : new Topology(inputs.size(), sources, targets).order()) {
      TaskBuilder<Object> declared = builder.task(name(task)).writesFiles();
      inputs.get(task).forEach(edge -> declared.reads(name(edge.source()) + "." + edge.output()));
      int parts = 0;
      for (int output : outputs.get(task).keySet()) {
        int part = parts++;
        declared.part(name(task) + "." + output, in -> in.<List<?>>get(0).get(part));
      }
      double seconds = seconds(task);
      List<Long> sizes = List.copyOf(outputs.get(task).values());
      declared.returns(in -> run(seconds, sizes, in, afterWriting));
    }
    return builder;
  }

  private static List<Object> run(
      double seconds, List<Long> sizes, Arguments in, Runnable afterWriting) throws IOException {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    for (int i = 0; i < in.size(); i++) {
      if (in.<Object>get(i) instanceof DataFile file && !Files.exists(file.path())) {
        throw new IOException(file + " was deleted before its reader ran");
      }
    }
    List<Object> files = new ArrayList<>();
    for (long bytes : sizes) {
      files.add(bytes == 0 ? "nothing" : write(in.scratch().create("data"), bytes));
    }
    afterWriting.run();
    while (end - System.nanoTime() > 0) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
    return files;
  }

  private static DataFile write(DataFile file, long bytes) throws IOException {
    try (OutputStream out = Files.newOutputStream(file.path())) {
      for (long left = bytes; left > 0; left -= ZEROS.length) {
        out.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
      }
    }
    return file;
  }

  private double seconds(int task) {
    return timeScale * amount(workflow.nodes().get(task).cost(), Dimension.TIME);
  }

  /** Each has a name of its own, which ends in a number that the others of its kind lack. */
  private String name(int task) {
    return workflow.nodes().get(task).task().replaceAll("\\W", "_") + "__" + task;
  }

  private static double sum(Map<Integer, Long> sizes) {
    return sizes.values().stream().mapToDouble(Long::doubleValue).sum();
  }

  private static double amount(Cost cost, Dimension dimension) {
    return cost.get(dimension).orElse(0);
  }
}
