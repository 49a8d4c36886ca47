package dev.goose;

import dev.goose.internal.flow.Parameter.Mode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;

/** A description of a random pipeline that uses the whole language. Its inputs are a and b. */
record RandomPipeline(String name, List<RandomPipeline.Def> defs) {
  static final List<String> INPUTS = List.of("a", "b");

  enum Kind {
    INPUT,
    TEXT,
    NULL,
    FILE,
    LIST,
    MAP,
    /** A list of two, which are also the outputs name0 and name1. */
    PAIR,
    PART,
    EFFECT,
    REDUCE,
    USE
  }

  record Param(Def source, Mode mode) {}

  /**
   * One value.
   *
   * @param failures one call in this many always fails, or none if 0
   * @param flaky whether each call fails once before it works
   */
  record Def(
      String name,
      Kind kind,
      List<Param> params,
      List<String> axes,
      int failures,
      boolean flaky,
      int limit,
      RandomPipeline sub,
      Def subOutput) {
    boolean isMapped() {
      return !axes.isEmpty();
    }

    @Override
    public String toString() {
      return name;
    }

    @Override
    public boolean equals(Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }
  }

  static RandomPipeline generate(Random random, boolean failing) {
    return new Generator(random, failing, "P", 2).pipeline(4 + random.nextInt(14));
  }

  List<Def> outputs() {
    return defs.stream().filter(def -> def.kind() != Kind.INPUT).toList();
  }

  Def def(String name) {
    return defs.stream().filter(def -> def.name().equals(name)).findFirst().orElseThrow();
  }

  private static final class Generator {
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

    private final Random random;
    private final boolean failing;
    private final String name;
    private final int depth;
    private final List<Def> defs = new ArrayList<>();
    private RandomPipeline lastSub;

    Generator(Random random, boolean failing, String name, int depth) {
      this.random = random;
      this.failing = failing;
      this.name = name;
      this.depth = depth;
    }

    RandomPipeline pipeline(int size) {
      INPUTS.forEach(input -> defs.add(plain(input, Kind.INPUT, List.of(), List.of())));
      add("t0", Kind.LIST);
      for (int i = 1; i < size; i++) {
        add("t" + i, KINDS.get(random.nextInt(KINDS.size())));
      }
      add("last", Kind.TEXT);
      return new RandomPipeline(name, defs);
    }

    private void add(String task, Kind kind) {
      Def mapped = pick(def -> def.isMapped() && def.kind() == Kind.TEXT);
      if (kind == Kind.REDUCE && mapped != null) {
        defs.add(plain(task, kind, List.of(new Param(mapped, Mode.REDUCED)), List.of()));
      } else if (kind == Kind.USE && depth > 0) {
        use(task);
      } else {
        task(task, kind == Kind.REDUCE || kind == Kind.USE ? Kind.TEXT : kind);
      }
    }

    private void use(String task) {
      if (lastSub == null || random.nextBoolean()) {
        lastSub =
            new Generator(random, failing, name + task, depth - 1).pipeline(2 + random.nextInt(5));
      }
      List<Def> outputs =
          lastSub.outputs().stream().filter(def -> def.kind() != Kind.EFFECT).toList();
      Def output =
          outputs.get(Math.max(random.nextInt(outputs.size()), random.nextInt(outputs.size())));
      List<Param> params = List.of(param(true), param(true));
      defs.add(new Def(task, Kind.USE, params, axesOf(params), 0, false, 0, lastSub, output));
    }

    private void task(String task, Kind kind) {
      boolean collection = kind == Kind.LIST || kind == Kind.MAP;
      List<Param> params = new ArrayList<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        params.add(param(!collection && axesOf(params).size() < 2));
      }
      if (random.nextInt(5) == 0) {
        params.add(new Param(pick(def -> true), Mode.AFTER));
      }
      List<String> axes = axesOf(params);
      boolean fails = failing && random.nextInt(axes.isEmpty() && depth == 2 ? 20 : 4) == 0;
      boolean flaky = random.nextInt(8) == 0;
      int limit = random.nextInt(8) == 0 ? 1 + random.nextInt(2) : 0;
      Def def = new Def(task, kind, params, axes, fails ? 3 : 0, flaky, limit, null, null);
      defs.add(def);
      for (int part = 0; kind == Kind.PAIR && part < 2; part++) {
        defs.add(plain(task + "_" + part, Kind.PART, List.of(new Param(def, Mode.PAIRED)), axes));
      }
    }

    private Param param(boolean mayMap) {
      Def collection =
          pick(def -> !def.isMapped() && (def.kind() == Kind.LIST || def.kind() == Kind.MAP));
      if (mayMap && collection != null && random.nextInt(3) == 0) {
        return new Param(
            collection, collection.kind() == Kind.LIST ? Mode.ELEMENT : Mode.MAP_VALUE);
      }
      Def source = pick(def -> def.kind() != Kind.EFFECT);
      if (!source.isMapped()) {
        return new Param(source, Mode.WHOLE);
      }
      Mode gather = random.nextInt(failing ? 5 : 2) == 0 ? Mode.WHOLE : Mode.OUTCOMES;
      return new Param(source, mayMap && random.nextBoolean() ? Mode.PAIRED : gather);
    }

    /** Picks one that fits, and rather a late one, so that graphs are deep. */
    private Def pick(Predicate<Def> fits) {
      List<Def> found = defs.stream().filter(fits).toList();
      int size = found.size();
      return size == 0 ? null : found.get(Math.max(random.nextInt(size), random.nextInt(size)));
    }

    private static List<String> axesOf(List<Param> params) {
      Set<String> axes = new LinkedHashSet<>();
      for (Param param : params) {
        if (param.mode() == Mode.PAIRED) {
          axes.addAll(param.source().axes());
        } else if (param.mode() == Mode.ELEMENT || param.mode() == Mode.MAP_VALUE) {
          axes.add(param.source().name());
        }
      }
      return List.copyOf(axes);
    }

    private static Def plain(String name, Kind kind, List<Param> params, List<String> axes) {
      return new Def(name, kind, params, axes, 0, false, 0, null, null);
    }
  }
}
