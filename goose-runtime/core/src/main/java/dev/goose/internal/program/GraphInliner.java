package dev.goose.internal.program;

import static dev.goose.internal.program.Lists.joined;

import dev.goose.graph.Cost;
import dev.goose.graph.DirectedEdge;
import dev.goose.graph.Endpoint;
import dev.goose.graph.Graph;
import dev.goose.graph.InvalidGraphException;
import dev.goose.graph.Node;
import dev.goose.internal.flow.Policy;
import dev.goose.internal.graph.Topology;
import dev.goose.internal.program.ProgramBuilder.Place;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a graph with axes, such as a build's dump, into the steps that {@link Inliner} would make
 * of the same pipeline. The program has no code: it can be planned, but not run.
 */
public final class GraphInliner {
  private static final int MOST_AXES = 32;

  /** Every call in a sub-pipeline repeats the path to it. */
  private static final int LONGEST_PATH = 4_000;

  private static final Set<String> GATHERS = Set.of("gather", "outcomes", "reduce");
  private static final Set<String> CONDITIONS = Set.of("when", "unless");
  private static final Pattern MAP_TYPE = Pattern.compile("[\\w.]*Map<.*");

  /** The member of a dump that bundles a sub-pipeline's outputs, which is no task. */
  private static final String ASSEMBLE = "(assemble)";

  private static final Operation.BuiltIn NO_CODE = new Operation.BuiltIn(in -> null, List.of());

  /** Which of a graph's members are wanted even if nothing reads them. */
  private enum Wanted {
    ALL,
    SIDE_EFFECTS,
    NONE
  }

  /**
   * A value that a member can read.
   *
   * @param axes those of its own graph that it is mapped over
   * @param edgeCost that of the edge which has carried it, if one has
   */
  private record Source(Port port, Endpoint endpoint, List<String> axes, Cost edgeCost) {}

  /** The steps. Its first constants are the graph's inputs, and its results are the outputs. */
  public final Program program;

  /** The steps that the wanted members need, by index. */
  public final BitSet needed;

  private final ProgramBuilder out = new ProgramBuilder();
  private final Map<String, TaskId> tasks = new HashMap<>();
  private final IdentityHashMap<Operation, NodePrototype> prototypes = new IdentityHashMap<>();
  private final Map<Axis, String> axisNames = new HashMap<>();
  private final BitSet wantedPorts = new BitSet();

  /** What an input reads if nothing feeds it. */
  private final Source nothing;

  /**
   * Inlines a graph.
   *
   * @param only the ids of the direct members that are wanted; none for all
   * @throws IllegalArgumentException if one is missing, or a member is past a limit
   */
  public GraphInliner(Graph graph, List<String> only) {
    Set<String> ids = graph.nodes().stream().map(Node::id).collect(Collectors.toSet());
    for (String id : only) {
      if (!ids.contains(id)) {
        throw new IllegalArgumentException("Graph '" + graph.id() + "' has no node '" + id + "'");
      }
    }
    List<Source> inputs = graph.inputs().stream().map(this::constant).toList();
    nothing = constant(Endpoint.named(""));
    Set<String> chosen = only.isEmpty() ? ids : Set.copyOf(only);
    Scope scope = new Scope(graph, List.of(), out.root, List.of());
    List<Source> outputs =
        scope.inline(inputs, member -> chosen.contains(member.id()) ? Wanted.ALL : Wanted.NONE);
    List<Port> results = outputs.stream().map(scope::whole).toList();
    program = out.build(graph.id(), results, results);

    // An output is kept if it is made anyway.
    BitSet made = Cull.of(program, wantedPorts, new BitSet()).steps();
    for (int i = 0; i < outputs.size(); i++) {
      if (made.get(outputs.get(i).port().step().index())) {
        want(results.get(i));
      }
    }
    needed = Cull.of(program, wantedPorts, new BitSet()).steps();
  }

  /** Returns what a step's calls are copied from, or null if it is one of GOOSE's own. */
  public @Nullable NodePrototype prototype(Step step) {
    return prototypes.get(step.operation());
  }

  /** Returns the name that an axis has in its own graph. */
  public String nameOf(Axis axis) {
    return Objects.requireNonNull(axisNames.get(axis));
  }

  /** Returns the name of the axis that counts a graph's rounds, if it is a loop. */
  public static Optional<String> roundsOf(Graph graph) {
    return Optional.of(graph.id() + "/rounds")
        .filter(unused -> graph.attributes().containsKey("until"));
  }

  private Source constant(Endpoint input) {
    Operation constant = new Operation.Constant(out.steps.size());
    Port port = out.add(input.name(), constant, out.root, List.of());
    return new Source(port, input, List.of(), Cost.unknown());
  }

  private void want(Port port) {
    wantedPorts.set(port.index());
    port.step().order().forEach(axis -> wantedPorts.set(axis.keys().index()));
  }

  private Operation.Call call(Node task, List<String> path, List<Source> reads) {
    TaskId code = tasks.get(task.task());
    if (code == null) {
      code = new TaskId(out.tasks.size(), task.id(), task.task());
      out.tasks.add(code);
      tasks.put(task.task(), code);
    }
    Policy policy = new Policy(0, null, task.effectiveNeeds(), false, null);
    var call =
        new Operation.Call(
            code, NO_CODE.body(), reads.size(), List.of(), policy, false, false, Map.of());
    List<Cost> edgeCosts = reads.stream().map(Source::edgeCost).toList();
    prototypes.put(
        call,
        new NodePrototype(
            task.toBuilder().inputs(reads.stream().map(Source::endpoint).toList()).build(),
            path,
            edgeCosts));
    return call;
  }

  private static String mode(Endpoint input) {
    return input.attributes().getOrDefault("reads", "");
  }

  private static String type(Endpoint endpoint) {
    return endpoint.attributes().getOrDefault("type", "");
  }

  /** Returns a graph's members as listed, unless an edge points backwards. */
  private static int[] producersFirst(Graph graph) {
    List<DirectedEdge> edges = graph.edges();
    if (edges.stream().allMatch(edge -> edge.source() < edge.target())) {
      return IntStream.range(0, graph.nodes().size()).toArray();
    }
    int[] sources = edges.stream().mapToInt(DirectedEdge::source).toArray();
    int[] targets = edges.stream().mapToInt(DirectedEdge::target).toArray();
    return new Topology(graph.nodes().size(), sources, targets).order();
  }

  /** The outermost graph, or one that is nested in it. */
  private final class Scope {
    private final Graph graph;
    private final List<String> path;
    private final String prefix;
    private final Place place;
    private final Map<String, Axis> axes = new HashMap<>();

    /** The conditions of the sub-pipelines around it. */
    private final List<Port> conditions;

    /** The steps that take the key before, and the name of the output that each takes. */
    private final Map<Port, String> carries = new LinkedHashMap<>();

    /** The members' outputs, by name. */
    private final Map<String, Source> made = new HashMap<>();

    private final List<Port> effects = new ArrayList<>();

    Scope(Graph graph, List<String> path, Place place, List<Port> conditions) {
      this.conditions = conditions;
      this.graph = graph;
      this.path = path;
      this.place = place;
      prefix = path.isEmpty() ? "" : String.join("/", path) + "/";
    }

    /** Adds the members' steps, and returns the graph's outputs. */
    List<Source> inline(List<Source> inputs, Function<Node, Wanted> wanted) {
      List<Node> members = graph.nodes();
      List<Source[]> reads = new ArrayList<>();
      List<List<DirectedEdge>> leaving = new ArrayList<>();
      for (Node member : members) {
        reads.add(Collections.nCopies(member.inputs().size(), nothing).toArray(Source[]::new));
        leaving.add(new ArrayList<>());
      }
      graph.edges().forEach(edge -> leaving.get(edge.source()).add(edge));
      for (int input = 0; input < inputs.size(); input++) {
        for (Graph.Port target : graph.members().inputTargets().get(input)) {
          reads.get(target.node())[target.endpoint()] = inputs.get(input);
        }
      }
      Port[][] writes = new Port[members.size()][];
      for (int position : producersFirst(graph)) {
        Node member = members.get(position);
        writes[position] =
            add(member, List.of(reads.get(position)), wanted.apply(member)).toArray(Port[]::new);
        for (int output = 0; output < member.outputs().size(); output++) {
          made.put(
              member.outputs().get(output).name(),
              output(member, writes[position], output, Cost.unknown()));
        }
        for (DirectedEdge edge : leaving.get(position)) {
          reads.get(edge.target())[edge.input()] =
              output(member, writes[position], edge.output(), edge.cost());
        }
      }
      carries.forEach((previous, name) -> out.carry(previous, named(name).port()));
      return graph.members().outputSources().stream()
          .map(
              at ->
                  output(members.get(at.node()), writes[at.node()], at.endpoint(), Cost.unknown()))
          .toList();
    }

    /** Returns the port that has a value for all its keys. */
    Port whole(Source source) {
      return gathered(source.port(), source.axes());
    }

    private Source named(String output) {
      Source source = made.get(output);
      if (source == null) {
        throw lacks(output);
      }
      return source;
    }

    private InvalidGraphException lacks(String name) {
      return new InvalidGraphException(
          "Graph '%s' has nothing named '%s' to carry or to loop over".formatted(graph.id(), name));
    }

    private static Source output(Node member, Port[] writes, int output, Cost edgeCost) {
      return new Source(writes[output], member.outputs().get(output), member.axes(), edgeCost);
    }

    /** Adds a member's steps, and returns a port for each of its outputs, or one if it has none. */
    private List<Port> add(Node member, List<Source> sources, Wanted wanted) {
      check(member);
      List<Source> reads = new ArrayList<>();
      List<Port> own = new ArrayList<>(conditions);
      // A carried value lies over axes that a later input may be the first to name.
      for (int i = 0; i < sources.size(); i++) {
        if (mode(member.inputs().get(i)).equals("each")) {
          var unused = read(member, member.inputs().get(i), sources.get(i));
        }
      }
      for (int i = 0; i < sources.size(); i++) {
        Endpoint input = member.inputs().get(i);
        Port port = read(member, input, sources.get(i));
        if (CONDITIONS.contains(mode(input))) {
          own.add(out.conditions.on(port, mode(input).equals("when")));
        } else {
          reads.add(new Source(port, input, List.of(), sources.get(i).edgeCost()));
        }
      }
      List<Port> writes;
      if (member instanceof Graph inner) {
        writes = subPipeline(inner, reads, own, wanted);
      } else if (folds(member, reads, sources)) {
        writes = fold(member, sources.get(0), reads, own);
      } else {
        boolean bundles = member.id().equals(ASSEMBLE);
        Operation operation = bundles ? NO_CODE : call(member, pathTo(member), reads);
        writes = step(member, operation, reads.stream().map(Source::port).toList(), own);
      }
      boolean effect = member.outputs().stream().anyMatch(output -> type(output).equals("void"));
      if (effect && wanted != Wanted.NONE) {
        want(gathered(writes.get(0), member.axes()));
        effects.add(gathered(writes.get(0), member.axes()));
      }
      if (wanted == Wanted.ALL) {
        writes.forEach(GraphInliner.this::want);
      }
      return writes;
    }

    private List<Port> subPipeline(
        Graph inner, List<Source> inputs, List<Port> own, Wanted wanted) {
      inputs.forEach(input -> own.addAll(input.port().step().conditions()));
      // A run does only as much of a sub-pipeline as its outputs and side effects need.
      boolean culled = wanted == Wanted.ALL && inner.attributes().containsKey("pipeline");
      Function<Node, Wanted> members = member -> culled ? Wanted.SIDE_EFFECTS : wanted;
      Place mapped = placeOf(inner.axes());
      if (roundsOf(inner).isPresent()) {
        return List.of(loop(inner, inputs, mapped, own, members));
      }
      Scope scope = new Scope(inner, pathTo(inner), mapped, own);
      List<Port> outputs = scope.inline(inputs, members).stream().map(scope::whole).toList();
      scope.effects.forEach(effect -> effects.add(gathered(effect, inner.axes())));
      return outputs;
    }

    /** A loop is planned as if it took as many rounds as its axis is wide. */
    private Port loop(
        Graph inner,
        List<Source> inputs,
        Place mapped,
        List<Port> own,
        Function<Node, Wanted> members) {
      String feeds = inner.attributes().getOrDefault("feeds", "");
      int fed = inputs.stream().map(input -> input.endpoint().name()).toList().indexOf(feeds);
      if (fed < 0 || inner.outputs().size() != 1) {
        throw new InvalidGraphException(
            "The loop '%s' must have one output, and an input that 'feeds' names"
                .formatted(inner.id()));
      }
      Source first = inputs.get(fed);
      var rounds = new LoopSteps(out, prefix + inner.id(), path.size(), first.port(), mapped, own);
      axisNames.put(rounds.place.space().axes().get(0), roundsOf(inner).orElseThrow());
      List<Source> fedBack = new ArrayList<>(inputs);
      fedBack.set(fed, new Source(rounds.state, first.endpoint(), List.of(), first.edgeCost()));
      Scope scope =
          new Scope(inner, pathTo(inner), rounds.place, joined(own, List.of(rounds.running)));
      Port next = scope.whole(scope.inline(fedBack, members).get(0));
      Port settled = scope.whole(scope.named(inner.attributes().getOrDefault("until", "")));
      return rounds.end(next, settled, scope.effects, Integer.MAX_VALUE);
    }

    private List<Port> step(Node member, Operation operation, List<Port> reads, List<Port> own) {
      List<String> parts = member.outputs().stream().skip(1).map(Endpoint::name).toList();
      return out.add(prefix + member.id(), operation, placeOf(member.axes()), reads, own, parts);
    }

    private static boolean folds(Node task, List<Source> reads, List<Source> sources) {
      List<String> modes = reads.stream().map(read -> mode(read.endpoint())).toList();
      return modes.indexOf("reduce") == 0
          && modes.stream().skip(1).allMatch("after"::equals)
          && sources.get(0).axes().size() > task.axes().size()
          && sources.get(0).axes().containsAll(task.axes())
          && !task.outputs().isEmpty();
    }

    private List<Port> fold(Node task, Source leaves, List<Source> reads, List<Port> own) {
      // Each call takes two values where the task has one input.
      Source leaf =
          new Source(leaves.port(), reads.get(0).endpoint(), List.of(), leaves.edgeCost());
      List<Source> after = reads.subList(1, reads.size());
      Port result =
          out.fold(
              prefix + task.id(),
              call(task, pathTo(task), joined(List.of(leaf, leaf), after)),
              leaves.port(),
              axesOf(leaves.axes().stream().filter(axis -> !task.axes().contains(axis)).toList()),
              placeOf(task.axes()),
              after.stream().map(Source::port).toList(),
              own);
      return task.outputs().size() == 1
          ? List.of(result)
          : step(task, NO_CODE, List.of(result), List.of());
    }

    private Port read(Node reader, Endpoint input, Source source) {
      String mode = mode(input);
      String name = source.endpoint().name();
      if (mode.equals("each") && source.axes().isEmpty() && reader.axes().contains(name)) {
        Axis axis = axis(name, source.port());
        if (axis.keys().step().inputs().contains(source.port())) {
          boolean map = MAP_TYPE.matcher(type(source.endpoint())).matches();
          return map ? out.mapValue(axis, source.port()) : out.key(axis);
        }
      }
      Port port = source.port();
      if (mode.equals("after")) {
        port = type(source.endpoint()).equals("void") ? out.finished(port) : out.done(port);
      }
      List<String> along = List.of(input.attributes().getOrDefault("along", "").split(",", -1));
      List<String> kept = source.axes().stream().filter(axis -> !along.contains(axis)).toList();
      if (GATHERS.contains(mode)
          && kept.size() < source.axes().size()
          && reader.axes().containsAll(kept)) {
        port =
            out.gather(
                port,
                axesOf(source.axes().stream().filter(along::contains).toList()),
                false,
                placeOf(kept));
      } else if (GATHERS.contains(mode) || !reader.axes().containsAll(source.axes())) {
        port = gathered(port, source.axes());
        port = mode.equals("after") ? out.finished(port) : port;
      }
      if (mode.equals("previous")) {
        port =
            previous(reader, input.attributes().getOrDefault("previous", ""), port, along.get(0));
      }
      return input.attributes().containsKey("optional")
          ? out.wrap(port, Operation.Wrap.OPTIONAL)
          : port;
    }

    private Port previous(Node reader, String carried, Port first, String along) {
      List<String> over =
          graph.nodes().stream()
              .filter(
                  node -> node.outputs().stream().anyMatch(output -> output.name().equals(carried)))
              .findFirst()
              .orElseThrow(() -> lacks(carried))
              .axes();
      if (!over.contains(along)
          || !reader.axes().containsAll(over)
          || !placeOf(over).space().sees(first.space())) {
        throw new InvalidGraphException(
            "'%s' cannot take the previous '%s' along '%s', since that has the axes %s"
                .formatted(reader, carried, along, over));
      }
      Port previous =
          out.previous(prefix + carried, first, axesOf(List.of(along)).get(0), placeOf(over));
      carries.put(previous, carried);
      return previous;
    }

    private Port gathered(Port port, List<String> over) {
      return over.isEmpty() ? port : out.gather(port, axesOf(over), false, place);
    }

    private Place placeOf(List<String> over) {
      return out.within(place, axesOf(over));
    }

    /** A graph that was written by hand need not say which collection an axis has its keys from. */
    private List<Axis> axesOf(List<String> names) {
      return names.stream().map(name -> axis(name, nothing.port())).toList();
    }

    private Axis axis(String name, Port collection) {
      Axis axis =
          axes.computeIfAbsent(
              name, unused -> out.axis(prefix + name, path.size(), collection, place));
      axisNames.put(axis, name);
      return axis;
    }

    private List<String> pathTo(Node member) {
      return joined(path, List.of(member.id()));
    }

    private void check(Node member) {
      List<String> over = member.axes();
      int positions = 2 * (place.order().size() + over.size());
      if (over.size() > MOST_AXES || Set.copyOf(over).size() < over.size()) {
        throw new InvalidGraphException(
            "'%s' may have %s axes, each named once, but has %s"
                .formatted(member, MOST_AXES, over));
      } else if (prefix.length() + member.id().length() + positions > LONGEST_PATH) {
        throw new InvalidGraphException(
            "The ids on the path to a task may have %s characters, but this has more: %s"
                .formatted(LONGEST_PATH, prefix + member.id()));
      }
    }
  }
}
