package dev.goose.random;

import dev.goose.flow.Blueprint;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * A pipeline, what it is given, and what is wanted of it.
 *
 * @param given the inputs, and the values that stand in for tasks
 * @param everything whether the run names no outputs, so that the wanted ones are the finals
 */
record Request(
    RandomPipeline pipeline, Map<String, Object> given, List<Def> wanted, boolean everything) {
  private static final int MOST_CALLS = 400;
  private static final Map<Kind, Object> STAND_INS =
      Map.of(Kind.TEXT, "given", Kind.FLAG, false, Kind.LIST, List.of("k1", "k0"));

  static Random random(int seed) {
    return new Random(seed * 7919L);
  }

  /** Draws one that is small enough to run quickly. */
  static Request draw(Random random, boolean failing) {
    while (true) {
      Request request = drawAny(random, failing);
      FlatPipeline flat = request.flatten();
      SequentialEvaluation meaning = new SequentialEvaluation();
      request.roots(flat).forEach(meaning::valueOf);
      if (meaning.calls.size() <= MOST_CALLS) {
        return request;
      }
    }
  }

  private static Request drawAny(Random random, boolean failing) {
    RandomPipeline pipeline = PipelineGenerator.draw(random, failing);
    Map<String, Object> given = new TreeMap<>();
    given.putAll(Map.of("a", "x", "b", random.nextInt(1000), "c", random.nextInt(4) > 0));
    for (Def def : pipeline.outputs()) {
      if (!def.isMapped() && STAND_INS.containsKey(def.kind()) && random.nextInt(25) == 0) {
        given.put(def.name(), STAND_INS.get(def.kind()));
      }
    }
    boolean everything = random.nextInt(5) == 0;
    List<Def> wanted = new ArrayList<>(pipeline.outputs());
    wanted.removeIf(
        def ->
            everything
                ? !isFinal(pipeline, def)
                : !def.name().equals("last") && random.nextInt(3) > 0);
    Collections.shuffle(wanted, random);
    return new Request(pipeline, given, wanted, everything);
  }

  static boolean isFinal(RandomPipeline pipeline, Def def) {
    return pipeline.defs().stream()
        .flatMap(reader -> reader.params().stream())
        .noneMatch(param -> param.mode() != Mode.AFTER && param.source().equals(def));
  }

  Request with(String input, Object value) {
    Map<String, Object> changed = new HashMap<>(given);
    changed.put(input, value);
    return new Request(pipeline, changed, wanted, everything);
  }

  /** Returns a request that names the outputs, and so wants nothing else. */
  Request named() {
    return new Request(pipeline, given, wanted, false);
  }

  /** Returns a request for one output alone. */
  Request only(Def output) {
    return new Request(pipeline, given, List.of(output), false);
  }

  FlatPipeline flatten() {
    return new FlatPipeline(pipeline, given);
  }

  /** Returns all that a run must evaluate. */
  List<Node> roots(FlatPipeline flat) {
    List<Node> roots = new ArrayList<>(everything ? flat.effects() : List.of());
    wanted.forEach(def -> roots.add(flat.output(def)));
    return roots;
  }

  Flow<Object> bind(Blueprint<Object> blueprint) {
    Flow<Object> flow = blueprint.bind(RandomPipeline.INPUTS.stream().map(given::get).toArray());
    for (String name : overridden()) {
      flow = flow.with(Output.named(name), given.get(name));
    }
    return flow;
  }

  Set<String> overridden() {
    Set<String> names = new TreeMap<>(given).keySet();
    RandomPipeline.INPUTS.forEach(names::remove);
    return names;
  }

  /** Returns the outputs to name to a run. */
  @SuppressWarnings("unchecked")
  Output<Object, ?>[] outputs() {
    return (Output<Object, ?>[])
        wanted.stream()
            .filter(def -> !everything)
            .map(Request::output)
            .toArray(Output<?, ?>[]::new);
  }

  static Output<Object, Object> output(Def def) {
    return Output.named(def.name());
  }

  @Override
  public String toString() {
    return "%s of %s, given %s"
        .formatted(everything ? "everything " + wanted : wanted, pipeline, given);
  }
}
