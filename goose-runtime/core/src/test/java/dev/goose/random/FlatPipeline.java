package dev.goose.random;

import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.Node.Condition;
import dev.goose.random.Node.Read;
import dev.goose.random.Node.Role;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import dev.goose.random.RandomPipeline.Param;
import dev.goose.random.RandomPipeline.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A pipeline with its sub-pipelines written out, and the conditions of each value worked out. */
final class FlatPipeline {
  private final Scope top;
  private final Map<String, Node> wholes = new HashMap<>();
  private int declared;

  /** Takes the values of the inputs and of the tasks that are overridden, by name. */
  FlatPipeline(RandomPipeline pipeline, Map<String, Object> given) {
    top = new Scope("", List.of(), List.of());
    // What stands in for a task counts as an input, and so is declared first.
    for (Def def : pipeline.defs()) {
      if (given.containsKey(def.name())) {
        Node node = top.declare(new Node(def.name(), Role.CONSTANT, def, List.of()), List.of());
        node.constant = given.get(def.name());
        top.nodes.put(def.name(), node);
      }
    }
    for (Def def : pipeline.defs()) {
      if (!given.containsKey(def.name())) {
        top.add(def);
      }
      wholes.put(def.name(), top.whole(def));
    }
  }

  /** Returns an output, gathered if it is mapped. */
  Node output(Def def) {
    return wholes.get(def.name());
  }

  /** Returns the side effects, gathered, and the loops that have any. */
  List<Node> effects() {
    return top.effects;
  }

  /** One use of a pipeline. */
  private final class Scope {
    private final String prefix;
    private final List<Node> outerAxes;
    private final List<Condition> outerConditions;
    private final Map<String, Node> nodes = new HashMap<>();
    private final List<Node> effects = new ArrayList<>();

    Scope(String prefix, List<Node> outerAxes, List<Condition> outerConditions) {
      this.prefix = prefix;
      this.outerAxes = outerAxes;
      this.outerConditions = outerConditions;
    }

    void add(Def def) {
      nodes.put(def.name(), def.kind() == Kind.USE ? use(def) : task(def));
      if (def.kind() == Kind.EFFECT) {
        effects.add(whole(def));
      }
    }

    Node whole(Def def) {
      return gather(nodes.get(def.name()), named(def.axes()), Mode.PAIRED);
    }

    private Node task(Def def) {
      Role role =
          switch (def.kind()) {
            case REDUCE -> Role.FOLD;
            case PART -> Role.PART;
            default -> Role.TASK;
          };
      Node node = new Node(prefix + def.name(), role, def, axesOf(def));
      node.reads.addAll(reads(def));
      if (role == Role.FOLD) {
        node.gathered = named(def.params().get(0).gatheredAxes());
      }
      return declare(node, conditions(def, node.reads, node.gathered));
    }

    private Node use(Def def) {
      Use use = def.use();
      List<Read> reads = reads(def);
      List<Condition> conditions = conditions(def, reads, List.of());
      Node loop = new Node(prefix + def.name(), Role.LOOP, def, axesOf(def));
      loop.rounds = new Node(loop.name, Role.ROUNDS, def, loop.axes);
      List<Node> axes = use.loops() ? concat(loop.axes, List.of(loop.rounds)) : loop.axes;
      Scope inner = new Scope(loop.name + "/", axes, conditions);
      for (int i = 0; i < reads.size(); i++) {
        Def input = use.pipeline().defs().get(i);
        boolean fed = use.loops() && input.name().equals(RandomPipeline.FED);
        Node node = new Node(inner.prefix + input.name(), fed ? Role.FED : Role.COPY, input, axes);
        node.reads.add(reads.get(i));
        inner.nodes.put(input.name(), inner.declare(node, conditions));
      }
      use.pipeline().outputs().forEach(inner::add);
      Node output = inner.whole(use.output());
      if (!use.loops()) {
        inner.effects.forEach(
            effect -> effects.add(gather(effect, named(def.axes()), Mode.PAIRED)));
        output.aliases.add(loop.name);
        return output;
      }
      Node until = inner.whole(use.until());
      loop.rounds.round = concat(List.of(output, until), inner.effects);
      loop.reads.add(reads.get(RandomPipeline.INPUTS.indexOf(RandomPipeline.FED)));
      loop.rounds.reads.addAll(loop.reads);
      // What would skip every round alike skips the loop.
      List<Node> rounds = List.of(loop.rounds);
      declare(loop, concat(conditions, concat(passing(output, rounds), passing(until, rounds))));
      if (!inner.effects.isEmpty()) {
        effects.add(gather(loop, named(def.axes()), Mode.PAIRED));
      }
      return loop;
    }

    private List<Read> reads(Def def) {
      return def.params().stream()
          .filter(param -> !param.mode().isCondition())
          .map(param -> read(def, param))
          .toList();
    }

    private Read read(Def reader, Param param) {
      Node source = nodes.get(param.source().name());
      return switch (param.mode()) {
        case WHOLE, OUTCOMES -> {
          Mode each = param.mode() == Mode.WHOLE ? Mode.PAIRED : Mode.PAIRED_OUTCOME;
          Node all = gather(source, named(param.gatheredAxes()), each);
          yield new Read(all, Mode.PAIRED, param.optional(), null, null);
        }
        case AFTER -> {
          boolean pairs = reader.axes().containsAll(param.source().axes());
          yield new Read(pairs ? source : whole(param.source()), Mode.AFTER);
        }
        case PREVIOUS -> {
          Node along = nodes.get(param.along().get(0));
          yield new Read(
              source, Mode.PREVIOUS, param.optional(), () -> nodes.get(param.carried()), along);
        }
        case PAIRED_OUTCOME -> new Read(outcome(source), Mode.PAIRED, param.optional(), null, null);
        default -> new Read(source, param.mode(), param.optional(), null, null);
      };
    }

    private Node outcome(Node source) {
      Node node = new Node("outcome(" + source + ")", Role.COPY, source.def, source.axes);
      node.reads.add(new Read(source, Mode.PAIRED_OUTCOME));
      return declare(
          node,
          source.conditions.stream()
              .map(each -> new Condition(each.flag(), each.wanted(), !each.flag().axes.isEmpty()))
              .toList());
    }

    private Node gather(Node source, List<Node> axes, Mode mode) {
      if (axes.isEmpty()) {
        return source;
      }
      List<Node> others = source.axes.stream().filter(axis -> !axes.contains(axis)).toList();
      Node node = new Node("gather(" + source + ")", Role.GATHER, source.def, others);
      node.gathered = axes;
      node.reads.add(new Read(source, mode));
      return declare(node, passing(source, axes));
    }

    private List<Condition> conditions(Def def, List<Read> reads, List<Node> folded) {
      List<Condition> all = new ArrayList<>(outerConditions);
      named(def.axes()).forEach(collection -> all.addAll(collection.conditions));
      for (Read read : reads) {
        if (!read.optional() && read.mode() != Mode.AFTER) {
          all.addAll(passing(read.source(), folded));
        }
      }
      for (Param param : def.params()) {
        if (param.mode().isCondition()) {
          Node flag = origin(nodes.get(param.source().name()));
          all.addAll(flag.conditions);
          all.add(new Condition(flag, param.mode() == Mode.WHEN, false));
        }
      }
      return all;
    }

    Node declare(Node node, List<Condition> conditions) {
      node.order = declared++;
      conditions.stream()
          .distinct()
          .sorted(Comparator.comparingInt(condition -> condition.flag().order))
          .forEach(node.conditions::add);
      return node;
    }

    private List<Node> axesOf(Def def) {
      return concat(outerAxes, named(def.axes()));
    }

    private List<Node> named(List<String> names) {
      return names.stream().map(nodes::get).toList();
    }
  }

  /** Returns the value that a sub-pipeline's input stands for. */
  private static Node origin(Node flag) {
    if (flag.role != Role.COPY) {
      return flag;
    }
    Node origin = origin(flag.reads.get(0).source());
    origin.aliases.add(flag.name);
    return origin;
  }

  /** Returns the conditions of a value that are the same for all the keys of some axes. */
  private static List<Condition> passing(Node source, List<Node> axes) {
    return source.conditions.stream()
        .filter(condition -> Collections.disjoint(condition.flag().axes, axes))
        .toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
