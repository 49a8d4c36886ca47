package dev.goose.internal.program;

import static dev.goose.internal.program.Lists.joined;

import dev.goose.flow.Arguments;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Body;
import dev.goose.flow.Output;
import dev.goose.internal.flow.Declaration;
import dev.goose.internal.flow.Parameter;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.internal.flow.Value;
import dev.goose.internal.program.ProgramBuilder.Place;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the declarations of one use of a blueprint into steps. */
final class Inliner {
  private final ProgramBuilder out;
  private final Blueprint<?> blueprint;
  private final String prefix;
  private final int depth;
  private final Place place;
  private final Port[] ports;
  private final Map<Value, Port> overrides = new HashMap<>();
  private final Map<Value, Axis> axes = new HashMap<>();
  private final BitSet read = new BitSet();

  /** The conditions that every task here has, since the sub-pipelines around it do. */
  private final List<Port> conditions = new ArrayList<>();

  /** The steps that take the key before, and the value of each, which may be declared later. */
  private final Map<Port, Value> carries = new HashMap<>();

  private @Nullable LoopSteps rounds;

  /** The side effects of sub-pipelines, each gathered into this pipeline's place. */
  private final List<Port> innerEffects = new ArrayList<>();

  /** Prepares the outermost pipeline. */
  Inliner(Blueprint<?> blueprint, List<Value> overridden, BitSet skipped) {
    out = new ProgramBuilder();
    out.skipped.or(skipped);
    this.blueprint = blueprint;
    prefix = "";
    depth = 0;
    place = out.root;
    ports = new Port[blueprint.values().size()];
    int position = 0;
    for (Value input : blueprint.inputs()) {
      ports[input.index()] = constant(input, position++);
    }
    for (Value value : overridden) {
      overrides.put(value, constant(value, position++));
    }
  }

  private Inliner(Inliner outer, Declaration.Use use) {
    out = outer.out;
    blueprint = use.pipeline();
    prefix = outer.prefix + use.name() + "/";
    depth = outer.depth + 1;
    ports = new Port[blueprint.values().size()];
    conditions.addAll(outer.conditionsOf(use.parameters()));
    for (int i = 0; i < use.inputs().size(); i++) {
      Port port = outer.read(use.parameters().get(i), use.axes());
      ports[use.inputs().get(i).index()] = port;
      conditions.addAll(port.step().conditions());
    }
    Place mapped = outer.placeOf(use.axes());
    Declaration.Loop loop = use.loop();
    if (loop != null) {
      rounds =
          new LoopSteps(
              out, outer.prefix + use.name(), outer.depth, port(loop.feeds()), mapped, conditions);
      ports[loop.feeds().index()] = rounds.state;
      conditions.add(rounds.running);
      mapped = rounds.place;
    }
    place = mapped;
  }

  Program program() {
    inline();
    List<Port> results = new ArrayList<>(ports.length);
    List<Port> finals = new ArrayList<>(innerEffects);
    for (Value value : blueprint.values()) {
      results.add(whole(value));
      boolean unread = value.kind() == Value.Kind.RESULT && !read.get(value.index());
      if (unread || value.kind() == Value.Kind.EFFECT) {
        finals.add(results.get(value.index()));
      }
    }
    return out.build(blueprint.name(), results, finals);
  }

  private void inline() {
    for (Declaration declaration : blueprint.declarations()) {
      if (declaration instanceof Declaration.Task task) {
        task(task);
      } else if (declaration instanceof Declaration.Use use) {
        use(use);
      } else if (declaration instanceof Declaration.Resource resource) {
        List<Port> reads = resource.inputs().stream().map(this::port).toList();
        Operation describe = new Operation.Describe(resource.body());
        bind(resource.value(), out.add(nameOf(resource.value()), describe, place, reads));
      } else if (declaration instanceof Declaration.Input input) {
        bind(input.value(), port(input.value()));
      }
    }
    carries.forEach((previous, value) -> out.carry(previous, port(value)));
  }

  private void task(Declaration.Task task) {
    Value value = task.value();
    List<Parameter> parameters = task.parameters();
    List<Port> reads = new ArrayList<>(parameters.size());
    int arguments = 0;
    for (Parameter parameter : parameters) {
      if (value.kind() == Value.Kind.ASSEMBLY) {
        // Bundling a sub-pipeline's outputs leaves each of them a final output.
        reads.add(port(parameter.source()));
      } else if (!parameter.mode().isCondition()) {
        reads.add(read(parameter, value.axes()));
      }
      arguments += parameter.mode().isArgument() ? 1 : 0;
    }
    boolean reduces = arguments == 1 && parameters.get(0).mode() == Mode.REDUCED;
    if (reduces) {
      List<Axis> over = axesOf(parameters.get(0).collectedAxes());
      List<Port> after = reads.subList(1, reads.size());
      bind(
          value,
          out.fold(
              nameOf(value),
              call(task, 2, List.of()),
              reads.get(0),
              over,
              placeOf(value.axes()),
              after,
              conditionsOf(parameters)));
    } else if (value.kind() == Value.Kind.ASSEMBLY) {
      bind(
          value,
          out.builtIn(nameOf(value), task.body(), placeOf(value.axes()), List.copyOf(reads)));
    } else {
      Operation call = call(task, arguments, accessors(task));
      bind(value, add(task, nameOf(value), call, List.copyOf(reads), conditionsOf(parameters)));
    }

    if (!task.parts().isEmpty() && (reduces || overrides.containsKey(value))) {
      // No one call of the task writes this result, so its parts are taken afterwards.
      Operation pass = new Operation.BuiltIn(in -> in.get(0), accessors(task));
      add(task, "parts(" + nameOf(value) + ")", pass, List.of(port(value)), List.of());
    }
  }

  /** Adds a step that writes a task's result and its parts, binds these, and returns the first. */
  private Port add(
      Declaration.Task task, String name, Operation operation, List<Port> reads, List<Port> own) {
    List<String> parts = new ArrayList<>(task.parts().size());
    for (Declaration.Part part : task.parts()) {
      parts.add(nameOf(part.value()));
    }
    Place mapped = placeOf(task.value().axes());
    List<Port> writes = out.add(name, operation, mapped, reads, own, parts);
    for (int i = 0; i < parts.size(); i++) {
      bind(task.parts().get(i).value(), writes.get(i + 1));
    }
    return writes.get(0);
  }

  private Operation.Call call(Declaration.Task task, int arguments, List<Body> parts) {
    TaskId code = out.task(blueprint.name(), task.value().name());
    boolean effect = task.value().kind() == Value.Kind.EFFECT;
    boolean resources = false;
    Map<Integer, List<String>> views = Map.of();
    for (int i = 0; i < task.parameters().size(); i++) {
      Parameter parameter = task.parameters().get(i);
      resources |= parameter.source().kind() == Value.Kind.RESOURCE;
      if (!parameter.view().isEmpty()) {
        views = new HashMap<>(views);
        views.put(i, parameter.view());
      }
    }
    return out.shared(
        new Operation.Call(
            code, task.body(), arguments, parts, task.policy(), effect, resources, views));
  }

  private static List<Body> accessors(Declaration.Task task) {
    return task.parts().isEmpty()
        ? List.of()
        : task.parts().stream().map(Declaration.Part::accessor).toList();
  }

  private void use(Declaration.Use use) {
    Inliner inner = new Inliner(this, use);
    inner.inline();
    List<Port> effects = inner.effects();
    boolean replaced = true;
    for (Declaration.Export export : use.exports()) {
      Port port = inner.whole(export.inner());
      if (export.inner().kind() == Value.Kind.INPUT) {
        // An input may lie in an outer space, but an export has a value for each key of the use.
        Operation pass = new Operation.BuiltIn(in -> in.get(0), List.of());
        port =
            out.add(
                    nameOf(export.value()),
                    pass,
                    inner.place,
                    List.of(port),
                    inner.conditions,
                    List.of())
                .get(0);
      }
      Declaration.Loop loop = use.loop();
      if (loop != null) {
        port =
            Objects.requireNonNull(inner.rounds)
                .end(port, inner.port(loop.until()), effects, loop.limit());
        effects = effects.isEmpty() ? effects : List.of(out.done(port));
      }
      bind(export.value(), port);
      replaced &= overrides.containsKey(export.value());
    }
    if (!replaced) {
      for (Port effect : effects) {
        innerEffects.add(gathered(effect, use.axes(), false));
      }
    }
  }

  private List<Port> effects() {
    List<Port> effects = new ArrayList<>(innerEffects);
    for (Value value : blueprint.values()) {
      if (value.kind() == Value.Kind.EFFECT) {
        effects.add(whole(value));
      }
    }
    return effects;
  }

  /** Returns the conditions of a task or a use, less those that come with what it reads. */
  private List<Port> conditionsOf(List<Parameter> parameters) {
    List<Port> all = conditions;
    for (Parameter parameter : parameters) {
      Value source = parameter.source();
      if (parameter.mode().isCondition()) {
        read.set(source.index());
        all = joined(all, List.of(out.conditions.on(port(source), parameter.mode() == Mode.WHEN)));
      } else if (parameter.mode() == Mode.PREVIOUS && !parameter.optional()) {
        all = joined(all, port(source).step().conditions());
      }
    }
    return all;
  }

  private Port read(Parameter parameter, List<Value> readerAxes) {
    Value source = parameter.source();
    if (parameter.mode() != Mode.AFTER) {
      read.set(source.index());
    }
    Port port =
        switch (parameter.mode()) {
          case WHOLE -> parameter.mappedAxes().isEmpty() ? whole(source) : gathered(parameter);
          case OUTCOMES -> gathered(parameter);
          case PAIRED, REDUCED, WHEN, UNLESS -> port(source);
          case PAIRED_OUTCOME -> out.wrap(port(source), Operation.Wrap.OUTCOME);
          case PREVIOUS -> previous(parameter);
          case ELEMENT -> out.key(axisOf(source));
          case MAP_VALUE -> out.mapValue(axisOf(source), port(source));
          case AFTER -> {
            Port done =
                source.kind() == Value.Kind.EFFECT
                    ? out.finished(port(source))
                    : out.done(port(source));
            // Gathering the keys of a collection that was skipped is skipped too.
            yield readerAxes.containsAll(source.axes())
                ? done
                : out.finished(gathered(done, source.axes(), false));
          }
        };
    return parameter.optional() ? out.wrap(port, Operation.Wrap.OPTIONAL) : port;
  }

  private Port previous(Parameter parameter) {
    Value carried = blueprint.find(Output.named(parameter.carried()));
    Axis axis = axisOf((parameter.along().isEmpty() ? carried.axes() : parameter.along()).get(0));
    Port previous =
        out.previous(nameOf(carried), port(parameter.source()), axis, placeOf(carried.axes()));
    carries.put(previous, carried);
    return previous;
  }

  private Port gathered(Parameter parameter) {
    return out.gather(
        port(parameter.source()),
        axesOf(parameter.collectedAxes()),
        parameter.mode() == Mode.OUTCOMES,
        placeOf(parameter.mappedAxes()));
  }

  private Port whole(Value value) {
    if (value.axes().isEmpty()) {
      return port(value);
    }
    Port override = overrides.get(value);
    return override != null ? override : gathered(port(value), value.axes(), false);
  }

  private Port gathered(Port port, List<Value> over, boolean outcomes) {
    return over.isEmpty() ? port : out.gather(port, axesOf(over), outcomes, place);
  }

  private void bind(Value value, Port port) {
    Port override = overrides.get(value);
    ports[value.index()] = override == null ? port : standIn(value, override);
  }

  /** Returns the port that has an overridden value, for each key if it is mapped. */
  @SuppressWarnings("serial") // The lambda reaches a private method, which guards nothing.
  private Port standIn(Value value, Port override) {
    if (value.axes().isEmpty()) {
      return override;
    }
    List<Port> reads = new ArrayList<>(List.of(override));
    axesOf(value.axes()).forEach(axis -> reads.add(out.key(axis)));
    String name = value.name();
    Body body = value.kind() == Value.Kind.EFFECT ? in -> null : in -> lookUp(name, in);
    return out.builtIn(name, body, placeOf(value.axes()), List.copyOf(reads));
  }

  private static @Nullable Object lookUp(String name, Arguments in) {
    Object value = in.get(0);
    for (int i = 1; i < in.size(); i++) {
      Object key = in.get(i);
      if (!(value instanceof Map<?, ?> map) || !map.containsKey(key)) {
        throw new NoSuchElementException(
            "The map that stands in for '%s' lacks the key '%s'".formatted(name, key));
      }
      value = map.get(key);
    }
    return value;
  }

  private Port constant(Value value, int position) {
    return out.add(value.name(), new Operation.Constant(position), place, List.of());
  }

  private Place placeOf(List<Value> over) {
    return over.isEmpty() ? place : out.within(place, axesOf(over));
  }

  private List<Axis> axesOf(List<Value> collections) {
    return collections.stream().map(this::axisOf).toList();
  }

  private Axis axisOf(Value collection) {
    return axes.computeIfAbsent(
        collection, unused -> out.axis(nameOf(collection), depth, port(collection), place));
  }

  private Port port(Value value) {
    return ports[value.index()];
  }

  private String nameOf(Value value) {
    return prefix.isEmpty() ? value.name() : prefix + value.name();
  }
}
