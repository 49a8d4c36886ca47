package dev.goose.internal.run;

import dev.goose.graph.Cost;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Node;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.NodePrototype;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.stage.CellTree;
import dev.goose.internal.stage.GraphAssembler;
import dev.goose.internal.stage.IntList;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.Stage;
import dev.goose.internal.stage.StageCall;
import dev.goose.internal.stage.Window;
import dev.goose.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that a run has handed to its executor. It keeps each stage's compiled schedule, which
 * holds no keys or values, and decodes them only when asked for the graph. Thread-safe.
 */
final class PlanRecord {
  private static final int MOST_CALLS = 200_000;

  /** A loop may make any number of small stages, each with a schedule of its own. */
  private static final int CALLS_THAT_ROUNDS_COUNT_AS = 20;

  /** A fan-out in which each key reads a whole gather has edges by the square of its width. */
  private static final int MOST_EDGES = 2_000_000;

  /** The calls of a stage that the cache answers, and those that nothing needs because of it. */
  static final class CachedCalls {
    /** Those of a pass that has no cache. Do not change it. */
    static final CachedCalls NONE = new CachedCalls();

    private final BitSet loaded = new BitSet();
    private final BitSet skipped = new BitSet();

    synchronized void mark(Step step, int cell, @Nullable CacheAction action) {
      loaded.set(index(step, cell), action instanceof CacheAction.Load);
      skipped.set(index(step, cell), action instanceof CacheAction.Skip);
    }

    synchronized boolean isLoaded(StageCall call) {
      return loaded.get(index(call.step(), call.cell()));
    }

    synchronized boolean isSkipped(StageCall call) {
      return skipped.get(index(call.step(), call.cell()));
    }

    private static int index(Step step, int cell) {
      return cell * step.space().ports().size() + step.writes().get(0).offset();
    }
  }

  private record Entry(
      int pass,
      int wave,
      Window window,
      CellTree.Address address,
      Schedule schedule,
      CachedCalls cached) {}

  private final Program program;
  private final List<Entry> entries = new ArrayList<>();
  private int passes;
  private long size;
  private long omitted;

  /** Starts with no jobs. */
  PlanRecord(Program program) {
    this.program = program;
  }

  synchronized void startPass() {
    passes++;
  }

  synchronized void add(Stage stage, Schedule schedule, CachedCalls cached) {
    // A stage of GOOSE's own steps has no calls, but takes memory too.
    int least = stage.template().space().isInLoop() ? CALLS_THAT_ROUNDS_COUNT_AS : 0;
    size += Math.max(schedule.calls(), Math.max(least, stage.window().width()));
    if (size > MOST_CALLS) {
      omitted += schedule.calls();
    } else {
      entries.add(
          new Entry(
              passes, stage.template().wave(), stage.window(), stage.address(), schedule, cached));
    }
  }

  /** Returns what makes the graph of the jobs so far, whatever is added meanwhile. */
  synchronized Supplier<Graph> snapshot() {
    int count = entries.size();
    long omittedNow = omitted;
    return () -> decode(first(count), omittedNow);
  }

  private synchronized List<Entry> first(int count) {
    return new ArrayList<>(entries.subList(0, count));
  }

  private Graph decode(List<Entry> stages, long unrecorded) {
    // In this order, every call follows those that it reads, unless that is of a key before.
    stages.sort(
        Comparator.comparingInt(Entry::pass)
            .thenComparingInt(Entry::wave)
            .thenComparingInt(entry -> entry.window().from()));
    List<Endpoint> inputs =
        program.steps().stream()
            .filter(step -> step.operation() instanceof Operation.Constant)
            .map(step -> Endpoint.named(step.name()))
            .toList();
    GraphAssembler assembler = new GraphAssembler(inputs.size());
    IntList jobOfNode = new IntList(0);
    long leftOut = unrecorded;
    int pass = 0;
    for (Entry stage : stages) {
      if (stage.pass() != pass) {
        assembler.link(MOST_EDGES);
        pass = stage.pass();
      }
      for (int job = 0; job < stage.schedule().jobs(); job++) {
        int firstNode = jobOfNode.size();
        for (StageCall call : stage.schedule().decode(job)) {
          if (stage.cached().isSkipped(call)) {
            continue;
          }
          if (assembler.reads() > MOST_EDGES) {
            leftOut += call.step().operation() instanceof Operation.Call ? 1 : 0;
          } else if (call.step().operation() instanceof Operation.Call code) {
            boolean loaded = stage.cached().isLoaded(call);
            StageCall made =
                loaded ? new StageCall(call.step(), call.cell(), call.seconds(), List.of()) : call;
            assembler.add(stage.address(), made, prototype(made, code.task(), loaded));
            jobOfNode.add(firstNode);
          } else {
            assembler.passThrough(stage.address(), call);
          }
          if (program.carried().isEmpty()) {
            assembler.link(Long.MAX_VALUE);
          }
        }
      }
    }
    assembler.link(MOST_EDGES);
    Graph flat =
        Node.builder(program.name())
            .inputs(inputs)
            .attributes(leftOut == 0 ? Map.of() : Map.of("omitted", Long.toString(leftOut)))
            .build(Graph.Kind.REGION, assembler.members(List.of()));
    return Plan.of(flat)
        .withJobs(IntStream.range(0, jobOfNode.size()).toArray(), jobOfNode.toArray())
        .toGraph();
  }

  private static NodePrototype prototype(StageCall call, TaskId task, boolean loaded) {
    Step step = call.step();
    Node node =
        Node.builder(step.name())
            .task(task.qualifiedName())
            .inputs(call.reads().stream().map(read -> Endpoint.named(read.port().name())).toList())
            .outputs(step.writes().stream().map(port -> Endpoint.named(port.name())).toList())
            .needs(step.policy().needs())
            .cost(Cost.of(Cost.Dimension.TIME, call.seconds()))
            .attributes(loaded ? Map.of("cache", "hit") : Map.of())
            .build();
    return new NodePrototype(
        node,
        List.of(step.name().split("/", -1)),
        Collections.nCopies(call.reads().size(), Cost.unknown()));
  }
}
