package dev.goose.random;

import static dev.goose.random.RandomPipeline.axesOf;

import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.RandomPipeline.Behaviour;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import dev.goose.random.RandomPipeline.Param;
import dev.goose.random.RandomPipeline.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/** Draws pipelines that use the whole language. */
final class PipelineGenerator {
  private static final int MOST_DEPTH = 2;
  private static final List<Kind> KINDS =
      List.of(
          Kind.TEXT,
          Kind.TEXT,
          Kind.TEXT,
          Kind.FILE,
          Kind.FILE,
          Kind.NULL,
          Kind.LIST,
          Kind.LIST,
          Kind.MAP,
          Kind.PAIR,
          Kind.EFFECT,
          Kind.REDUCE,
          Kind.USE,
          Kind.USE);

  /** What a pipeline may have. Each has only some, so that one feature cannot hide another. */
  private record Mix(
      boolean failures, boolean conditions, boolean states, boolean loops, boolean crosses) {}

  private final Random random;
  private final Mix mix;
  private final String name;
  private final int depth;
  private final List<Def> defs = new ArrayList<>();
  private RandomPipeline lastSub;

  private PipelineGenerator(Random random, Mix mix, String name, int depth) {
    this.random = random;
    this.mix = mix;
    this.name = name;
    this.depth = depth;
  }

  static RandomPipeline draw(Random random, boolean failing) {
    Mix mix =
        new Mix(
            failing,
            random.nextInt(5) < 3,
            random.nextInt(5) < 3,
            random.nextInt(5) < 3,
            random.nextBoolean());
    return new PipelineGenerator(random, mix, "P", 0).pipeline(5 + random.nextInt(14));
  }

  private RandomPipeline pipeline(int size) {
    RandomPipeline.INPUTS.forEach(input -> defs.add(plain(input, Kind.INPUT, List.of())));
    task("t0", Kind.LIST);
    for (int i = 1; i < size; i++) {
      add("t" + i);
    }
    if (mix.loops() && depth > 0) {
      task("done", Kind.FLAG, false);
    }
    task("last", Kind.TEXT);
    RandomPipeline pipeline = new RandomPipeline(name, defs);
    for (int states = mix.states() ? random.nextInt(4) + 1 - depth : 0; states > 0; states--) {
      CarriedStates.addOne(pipeline, random);
    }
    return pipeline;
  }

  private void add(String task) {
    Kind kind = KINDS.get(random.nextInt(KINDS.size()));
    Def foldable = pick(def -> def.isMapped() && def.gives(Kind.TEXT));
    if (mix.conditions() && oneIn(4)) {
      task(task, Kind.FLAG);
    } else if (mix.crosses() && task.equals("t1")) {
      task(task, Kind.LIST);
    } else if (foldable != null && (kind == Kind.REDUCE || oneIn(12))) {
      fold(task, foldable);
    } else if (kind == Kind.USE && depth < MOST_DEPTH) {
      use(task);
    } else {
      task(task, kind == Kind.REDUCE || kind == Kind.USE ? Kind.TEXT : kind);
    }
  }

  private void fold(String task, Def source) {
    List<Param> params = new ArrayList<>();
    params.add(new Param(source, Mode.REDUCED, someAxes(source), false, ""));
    addConditions(params);
    addWait(params);
    defs.add(plain(task, Kind.REDUCE, params));
  }

  private void use(String task) {
    if (lastSub == null || random.nextBoolean()) {
      lastSub =
          new PipelineGenerator(random, mix, name + task, depth + 1)
              .pipeline(2 + random.nextInt(5));
    }
    Def output = late(lastSub.outputs().stream().filter(def -> def.kind() != Kind.EFFECT).toList());
    List<Def> flags =
        lastSub.outputs().stream().filter(def -> !def.isMapped() && def.gives(Kind.FLAG)).toList();
    Def until = mix.loops() && !oneIn(3) ? late(flags) : null;
    int limit = mix.failures() ? 1 + random.nextInt(5) : 12;
    List<Param> params = new ArrayList<>();
    params.add(param(true));
    params.add(param(axesOf(params).size() < 2));
    Def flag = flag(params);
    params.add(new Param(flag, flag.isMapped() ? Mode.PAIRED : Mode.WHOLE));
    addConditions(params);
    Use use = new Use(lastSub, output, until, limit);
    defs.add(new Def(task, Kind.USE, params, axesOf(params), Behaviour.PLAIN, use));
  }

  private void task(String task, Kind kind) {
    task(task, kind, kind != Kind.LIST && kind != Kind.MAP);
  }

  private void task(String task, Kind kind, boolean mayMap) {
    List<Param> params = new ArrayList<>();
    if (mayMap && mix.crosses() && oneIn(4)) {
      params.add(each(pick(PipelineGenerator::isCollection)));
      params.add(each(pick(PipelineGenerator::isCollection)));
    }
    for (int i =
            random.nextInt(4 - params.size()) + (params.isEmpty() && mayMap && oneIn(2) ? 1 : 0);
        i > 0;
        i--) {
      params.add(param(mayMap && axesOf(params).size() < (oneIn(8) ? 3 : 2)));
    }
    addConditions(params);
    addWait(params);
    List<String> axes = axesOf(params);
    Behaviour behaviour =
        new Behaviour(
            mix.failures() && oneIn(axes.isEmpty() && depth == 0 ? 20 : 4),
            oneIn(8),
            oneIn(8) ? 1 + random.nextInt(2) : 0,
            oneIn(8));
    Def def = new Def(task, kind, params, axes, behaviour, null);
    defs.add(def);
    for (int part = 0; kind == Kind.PAIR && part < 2; part++) {
      defs.add(plain(task + "_" + part, Kind.PART, List.of(new Param(def, Mode.PAIRED))));
    }
  }

  private Param param(boolean mayMap) {
    Def collection = pick(PipelineGenerator::isCollection);
    Def chained = pick(def -> def.isMapped() && def.kind() != Kind.EFFECT);
    if (mayMap && oneIn(chained == null ? 2 : 5)) {
      return each(collection);
    }
    // A state needs a chain of mapped tasks to pass through.
    boolean chains = mayMap && mix.states() && chained != null && random.nextBoolean();
    Def source = chains ? chained : pick(def -> def.kind() != Kind.EFFECT);
    boolean optional = oneIn(mix.conditions() ? 3 : 20);
    if (!source.isMapped()) {
      return new Param(source, Mode.WHOLE, List.of(), optional, "");
    }
    List<String> along = mayMap ? someAxes(source) : List.of();
    if (mayMap && along.isEmpty() && (chains || random.nextBoolean())) {
      Mode mode = oneIn(mix.failures() ? 3 : 8) ? Mode.PAIRED_OUTCOME : Mode.PAIRED;
      return new Param(source, mode, List.of(), optional, "");
    }
    Mode mode = oneIn(mix.failures() ? 5 : 2) ? Mode.WHOLE : Mode.OUTCOMES;
    return new Param(source, mode, along, optional, "");
  }

  /** Returns some axes of a cross to gather, or none for all. */
  private List<String> someAxes(Def source) {
    return source.axes().stream()
        .filter(axis -> source.axes().size() > 1 && random.nextBoolean())
        .toList();
  }

  private void addConditions(List<Param> params) {
    for (int i = 0; i < 2 && mix.conditions(); i++) {
      Def flag = flag(params);
      if (oneIn(flag.isMapped() ? 2 + 2 * i : flag.kind() == Kind.INPUT ? 12 : 5)) {
        params.add(new Param(flag, oneIn(4) ? Mode.UNLESS : Mode.WHEN));
      }
    }
  }

  private void addWait(List<Param> params) {
    if (oneIn(5)) {
      params.add(new Param(pick(def -> true), Mode.AFTER));
    }
  }

  /** Picks a boolean that pairs with the keys that these parameters give. */
  private Def flag(List<Param> params) {
    List<String> axes = axesOf(params);
    return pick(def -> def.gives(Kind.FLAG) && axes.containsAll(def.axes()));
  }

  private Def pick(Predicate<Def> fits) {
    return late(defs.stream().filter(fits).toList());
  }

  /** Picks one, and rather a late one, so that graphs are deep. */
  private Def late(List<Def> choices) {
    int size = choices.size();
    return size == 0 ? null : choices.get(Math.max(random.nextInt(size), random.nextInt(size)));
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private static boolean isCollection(Def def) {
    return !def.isMapped() && (def.gives(Kind.LIST) || def.gives(Kind.MAP));
  }

  private static Param each(Def collection) {
    return new Param(collection, collection.gives(Kind.LIST) ? Mode.ELEMENT : Mode.MAP_VALUE);
  }

  private static Def plain(String name, Kind kind, List<Param> params) {
    return new Def(name, kind, params, axesOf(params), Behaviour.PLAIN, null);
  }
}
