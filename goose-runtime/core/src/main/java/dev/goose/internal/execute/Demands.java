package dev.goose.internal.execute;

import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.Waves;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.store.ValueKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Who is still to read each port. It works nothing out until it is asked. Thread-safe. */
public final class Demands {
  private record Read(Step step, int position) {}

  private final Program program;
  private final BitSet steps;
  private final BitSet requested;
  private final BitSet now;
  private final Map<Port, List<Read>> reads = new HashMap<>();
  private final Map<Port, Demand> known = new HashMap<>();
  private @Nullable Waves waves;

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
    indexOnce();
    return known.computeIfAbsent(port, this::trace);
  }

  /** Returns whether a task or the caller is still to get a port's values. */
  boolean isRead(Port port) {
    Demand demand = of(port);
    return demand.readers() > 0 || demand.requested();
  }

  /**
   * Ranks the reads that each of a port's values is to have, in order. A read in the value's own
   * stage comes before one in a later wave, and the caller's comes last.
   */
  synchronized long[] usesOf(Port source) {
    indexOnce();
    if (waves == null) {
      waves = new Waves(program, steps, Step::reads, false);
    }
    List<Long> ranks = new ArrayList<>(List.of(ValueKind.LAST));
    long firstRepeated = ValueKind.LAST;
    for (Port port : withGathersOf(source)) {
      for (Read read : reads.getOrDefault(port, List.of())) {
        Step step = read.step();
        if (!step.gathers()) {
          long wave = port == source && waves.areTogether(step, port) ? 0 : 1 + waves.of(step);
          long rank = (wave << Integer.SIZE) + step.index();
          ranks.add(rank);
          // A reader with keys of its own comes back for each, so its read stays the next.
          firstRepeated =
              step.space().equals(port.space()) ? firstRepeated : Math.min(firstRepeated, rank);
        }
      }
    }
    long last = firstRepeated;
    return ranks.stream().mapToLong(rank -> rank).filter(rank -> rank <= last).sorted().toArray();
  }

  private void indexOnce() {
    if (reads.isEmpty()) {
      steps.stream().mapToObj(program.steps()::get).forEach(this::index);
    }
  }

  /** A gather only bundles values, so its readers are theirs. */
  private List<Port> withGathersOf(Port source) {
    List<Port> ports = new ArrayList<>(List.of(source));
    for (int i = 0; i < ports.size(); i++) {
      for (Read read : reads.getOrDefault(ports.get(i), List.of())) {
        if (read.step().gathers()) {
          ports.addAll(read.step().writes());
        }
      }
    }
    return ports;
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
    for (Port port : withGathersOf(source)) {
      delivered |= requested.get(port.index());
      for (Read read : reads.getOrDefault(port, List.of())) {
        Step step = read.step();
        if (step.gathers()) {
          continue;
        }
        // A carried table is worked out at each key, or its query would grow with the keys.
        boolean once = step.space().equals(port.space()) && step.shape() != Step.Shape.CARRY;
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
    Supplier<List<Demand>> results =
        () ->
            step.shape() == Step.Shape.CARRY
                ? List.of()
                : step.writes().stream().map(this::of).toList();
    return step.operation() instanceof Operation.Call call
        ? new Demand.Reader(
            call.views().get(read.position()),
            call.policy().caching() != null,
            () -> EntryPoints.of(call),
            results)
        : new Demand.Reader(null, false, Optional::empty, results);
  }
}
