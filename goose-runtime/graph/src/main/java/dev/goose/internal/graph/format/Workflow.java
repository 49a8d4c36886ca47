package dev.goose.internal.graph.format;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.Graph.Port;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Needs;
import dev.goose.graph.Node;
import dev.goose.graph.VectorisedCost;
import dev.goose.internal.graph.format.JsonCursor.Fault;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a WfFormat file says, and the graph that follows from it. */
final class Workflow {
  private static final Endpoint DONE = Endpoint.named("done");
  private static final Endpoint AFTER = new Endpoint("after", Map.of("reads", "after"));
  private static final Comparator<Port> BY_NODE = Comparator.comparingInt(Port::node);

  /** Many published workflows give their time in this way. */
  private static final DateTimeFormatter MONTH_FIRST =
      DateTimeFormatter.ofPattern("MM-dd-uu'T'HH:mm:ssXXX", Locale.ROOT);

  record TaskEntry(
      int line,
      String id,
      String name,
      List<String> parents,
      List<String> children,
      List<String> inputs,
      List<String> outputs) {}

  record File(int line, String id, double bytes) {}

  record Run(
      int line,
      String id,
      @Nullable String program,
      double seconds,
      double cpuPercent,
      double memory,
      double cores) {}

  String name = "workflow";
  @Nullable String system;
  @Nullable String executedAt;
  @Nullable List<TaskEntry> tasks;
  List<File> files = List.of();
  List<Run> runs = List.of();

  private final List<Member> members = new ArrayList<>();
  private final Map<String, Member> byId = new HashMap<>();
  private final Map<String, Double> sizes = new HashMap<>();
  private final Map<String, List<Port>> writers = new HashMap<>();
  private final List<DirectedEdge> edges = new ArrayList<>();

  /** A task on its way to being a node. */
  private static final class Member {
    final int position;
    final TaskEntry task;
    final List<String> reads;
    final List<String> writes;
    final Set<Integer> parents = new LinkedHashSet<>();
    @Nullable Run run;
    int waits;
    boolean awaited;

    Member(int position, TaskEntry task) {
      this.position = position;
      this.task = task;
      reads = List.copyOf(new LinkedHashSet<>(task.inputs()));
      writes = List.copyOf(new LinkedHashSet<>(task.outputs()));
    }
  }

  Graph toGraph() {
    Objects.requireNonNull(tasks).forEach(this::declare);
    files.forEach(this::declare);
    runs.forEach(this::declare);
    members.forEach(this::relate);
    members.forEach(this::connect);
    Map<String, String> attributes = new HashMap<>(Map.of(WfFormat.NAME, name));
    if (executedAt != null) {
      attributes.put(WfFormat.EXECUTED_AT, instant(executedAt));
    }
    List<Node> nodes = members.stream().map(this::node).toList();
    try {
      return Node.builder(name)
          .attributes(attributes)
          .build(Graph.Kind.REGION, new Graph.Members(nodes, edges, List.of(), List.of()));
    } catch (InvalidGraphException cycle) {
      Member reader = members.get(edges.get(cycle.edge().orElseThrow()).target());
      throw new Fault(reader.task.line(), cycle.getMessage());
    }
  }

  private void declare(TaskEntry task) {
    Member member = new Member(members.size(), task);
    if (byId.put(task.id(), member) != null) {
      throw new Fault(task.line(), "two tasks have the id '" + task.id() + "'");
    }
    members.add(member);
    for (int output = 0; output < member.writes.size(); output++) {
      writers
          .computeIfAbsent(member.writes.get(output), file -> new ArrayList<>(1))
          .add(new Port(member.position, output));
    }
  }

  private void declare(File file) {
    Double earlier = sizes.put(file.id(), file.bytes());
    if (earlier != null && Double.compare(earlier, file.bytes()) != 0) {
      throw new Fault(file.line(), "two files of different sizes have the id '" + file.id() + "'");
    }
  }

  private void declare(Run run) {
    Member member = member(run.id(), run.line(), "an execution is of");
    if (member.run != null) {
      throw new Fault(run.line(), "two executions have the id '" + run.id() + "'");
    }
    member.run = run;
  }

  private void relate(Member member) {
    TaskEntry task = member.task;
    for (String parent : task.parents()) {
      member.parents.add(
          member(parent, task.line(), "'" + task.id() + "' has the parent").position);
    }
    for (String child : task.children()) {
      member(child, task.line(), "'" + task.id() + "' has the child").parents.add(member.position);
    }
  }

  private Member member(String id, int line, String mention) {
    Member member = byId.get(id);
    if (member == null) {
      throw new Fault(line, mention + " '" + id + "', but no task has that id");
    }
    return member;
  }

  private void connect(Member member) {
    Set<Integer> silent = new LinkedHashSet<>(member.parents);
    for (int input = 0; input < member.reads.size(); input++) {
      String file = member.reads.get(input);
      Port from = writer(file, member);
      if (from != null) {
        silent.remove(from.node());
        edges.add(edge(from, new Port(member.position, input), size(file)));
      }
    }
    for (int position : silent) {
      Member parent = members.get(position);
      parent.awaited = true;
      Port to = new Port(member.position, member.reads.size() + member.waits++);
      edges.add(edge(new Port(position, parent.writes.size()), to, 0));
    }
  }

  /**
   * Returns the output that a task reads a file from. Where a name recurs it is the last parent's,
   * sought among the writers or the parents, whichever are fewer.
   */
  private @Nullable Port writer(String file, Member reader) {
    List<Port> candidates = writers.getOrDefault(file, List.of());
    if (candidates.size() == 1) {
      return candidates.get(0).node() == reader.position ? null : candidates.get(0);
    }
    Port found = null;
    if (candidates.size() <= reader.parents.size()) {
      for (Port port : candidates) {
        found = reader.parents.contains(port.node()) ? port : found;
      }
    } else {
      for (int parent : reader.parents) {
        int at = Collections.binarySearch(candidates, new Port(parent, 0), BY_NODE);
        found = at >= 0 && (found == null || parent > found.node()) ? candidates.get(at) : found;
      }
    }
    if (found == null
        && !candidates.isEmpty()
        && Collections.binarySearch(candidates, new Port(reader.position, 0), BY_NODE) < 0) {
      throw new Fault(
          reader.task.line(),
          "'%s' reads '%s', which %s tasks write, but none of them is its parent"
              .formatted(reader.task.id(), file, candidates.size()));
    }
    return found;
  }

  private static DirectedEdge edge(Port from, Port to, double bytes) {
    Cost cost = Cost.of(Cost.Dimension.BYTES_MOVED, bytes);
    return new DirectedEdge(from.node(), from.endpoint(), to.node(), to.endpoint(), cost);
  }

  private Node node(Member member) {
    TaskEntry task = member.task;
    double unknown = Double.NaN;
    Run run =
        Objects.requireNonNullElse(
            member.run, new Run(task.line(), task.id(), null, unknown, unknown, unknown, 1));
    double cpu = run.seconds() * run.cpuPercent() / 100;
    return Node.builder(task.id())
        .task(kind(task, run))
        .inputs(endpoints(member.reads, member.waits, AFTER))
        .outputs(endpoints(member.writes, member.awaited ? 1 : 0, DONE))
        .needs(new Needs(Math.max(1, (int) Math.ceil(run.cores())), 0, 0, List.of(), 0))
        .cost(
            new VectorisedCost(
                run.seconds(), cpu, run.memory(), unknown, size(member.reads), size(member.writes)))
        .build();
  }

  private String kind(TaskEntry task, Run run) {
    // Nextflow's "program" is a whole script, with the call's own file names in it.
    if (system != null && system.toLowerCase(Locale.ROOT).contains("nextflow")) {
      return Nextflow.processOf(task.name());
    }
    return Objects.requireNonNullElse(run.program(), task.name());
  }

  private static List<Endpoint> endpoints(List<String> files, int extras, Endpoint extra) {
    List<Endpoint> endpoints = new ArrayList<>(files.size() + extras);
    files.forEach(file -> endpoints.add(Endpoint.named(file)));
    for (int i = 0; i < extras; i++) {
      endpoints.add(extra);
    }
    return endpoints;
  }

  private double size(String file) {
    return sizes.getOrDefault(file, Double.NaN);
  }

  private double size(List<String> files) {
    double bytes = 0;
    for (String file : files) {
      bytes += size(file);
    }
    return bytes;
  }

  private static String instant(String date) {
    try {
      return Timestamps.parse(date)
          .orElseGet(() -> MONTH_FIRST.parse(date, Instant::from))
          .toString();
    } catch (DateTimeParseException e) {
      return date; // The schema allows any text, so another spelling is no fault.
    }
  }
}
