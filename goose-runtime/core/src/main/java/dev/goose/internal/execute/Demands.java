package dev.goose.internal.execute;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.storage.Demand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Who is still to read each port. It works nothing out until a task returns a {@link Deferred}
 * value, so other pipelines pay nothing. Thread-safe.
 */
public final class Demands {
  private record Read(Step step, int position) {}

  private final Program program;
  private final BitSet steps;
  private final BitSet requested;
  private final BitSet now;
  private final Map<Port, List<Read>> reads = new HashMap<>();
  private final Map<Port, Demand> known = new HashMap<>();

  /**
   * Takes sets of indexes, which must not be changed afterwards.
   *
   * @param steps the steps of this pass, and of those that the expected outputs will need
   * @param requested the ports that the caller wants or is expected to
   * @param now the steps of this pass, if they run in this JVM
   */
  public Demands(Program program, BitSet steps, BitSet requested, BitSet now) {
    this.program = program;
    this.steps = steps;
    this.requested = requested;
    this.now = now;
  }

  /** Returns the steps of this pass and of those to come. */
  public BitSet steps() {
    return steps;
  }

  /** Returns the ports that the caller wants or is expected to. */
  public BitSet requested() {
    return requested;
  }

  /** Returns who is still to read a port. */
  public synchronized Demand of(Port port) {
    if (known.isEmpty()) {
      steps.stream().mapToObj(program.steps()::get).forEach(this::index);
    }
    return known.computeIfAbsent(port, this::trace);
  }

  private void index(Step step) {
    // A fold's root reads each leaf only where no branch does.
    if (!step.operation().equals(Operation.BuiltIn.DONE) && step.shape() != Step.Shape.ROOT) {
      for (int i = 0; i < step.reads().size(); i++) {
        reads
            .computeIfAbsent(step.reads().get(i), port -> new ArrayList<>())
            .add(new Read(step, i));
      }
    }
  }

  private Demand trace(Port source) {
    int readers = 0;
    List<Demand.Reader> tasks = new ArrayList<>();
    boolean together = true;
    boolean delivered = false;
    // A gather only bundles values, so its readers are theirs.
    Deque<Port> ports = new ArrayDeque<>(List.of(source));
    while (!ports.isEmpty()) {
      Port port = ports.pop();
      delivered |= requested.get(port.index());
      for (Read read : reads.getOrDefault(port, List.of())) {
        Step step = read.step();
        if (step.gathers()) {
          ports.addAll(step.writes());
          continue;
        }
        boolean once = step.space().equals(port.space());
        readers += once ? 1 : 2;
        together &= once && port.equals(source) && now.get(step.index());
        tasks.add(reader(read));
      }
    }
    String task =
        source.step().operation() instanceof Operation.Call call
            ? call.task().qualifiedName()
            : program.name() + "." + source.name();
    boolean whole = delivered || tasks.stream().anyMatch(reader -> reader.view() == null);
    Set<String> view =
        whole
            ? null
            : tasks.stream()
                .flatMap(reader -> Objects.requireNonNull(reader.view()).stream())
                .collect(Collectors.toUnmodifiableSet());
    return new Demand(source.name(), task, readers, view, delivered, together, tasks);
  }

  private Demand.Reader reader(Read read) {
    Step step = read.step();
    Supplier<List<Demand>> results = () -> step.writes().stream().map(this::of).toList();
    return step.operation() instanceof Operation.Call call
        ? new Demand.Reader(
            call.views().get(read.position()),
            call.policy().caching() != null,
            () -> EntryPoints.of(call),
            results)
        : new Demand.Reader(null, false, Optional::empty, results);
  }
}
