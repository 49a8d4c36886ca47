package dev.goose.random;

import dev.goose.internal.flow.Parameter.Mode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A description of a pipeline. Its inputs are a and b, and the boolean c. */
record RandomPipeline(String name, List<RandomPipeline.Def> defs) {
  static final List<String> INPUTS = List.of("a", "b", "c");

  /** The input that a loop feeds. */
  static final String FED = "a";

  enum Kind {
    INPUT,
    TEXT,
    FLAG,
    NULL,
    FILE,
    LIST,
    MAP,
    /** A list of two, which are also the outputs name_0 and name_1. */
    PAIR,
    PART,
    EFFECT,
    REDUCE,
    USE
  }

  /**
   * One way in which a value takes another.
   *
   * @param along the axes to gather, or none for all; or the one that a state follows
   * @param carried the name of the state, whose first value is the source
   */
  record Param(Def source, Mode mode, List<String> along, boolean optional, String carried) {
    Param(Def source, Mode mode) {
      this(source, mode, List.of(), false, "");
    }

    boolean gathers() {
      return source.isMapped() && Set.of(Mode.WHOLE, Mode.OUTCOMES, Mode.REDUCED).contains(mode);
    }

    /** Returns the axes that a gather or fold takes in, in the order in which they nest. */
    List<String> gatheredAxes() {
      return source.axes().stream()
          .filter(axis -> gathers() && (along.isEmpty() || along.contains(axis)))
          .toList();
    }

    List<String> mappedAxes() {
      return switch (mode) {
        case ELEMENT, MAP_VALUE -> List.of(source.name());
        case PREVIOUS, AFTER, WHEN, UNLESS -> List.of();
        default -> source.axes().stream().filter(axis -> !gatheredAxes().contains(axis)).toList();
      };
    }

    @Override
    public String toString() {
      return mode
          + (carried.isEmpty() ? " " : " " + carried + " from ")
          + source
          + (along.isEmpty() ? "" : " along " + along)
          + (optional ? " optional" : "");
    }
  }

  /**
   * How a task's code behaves, and the options that go with that.
   *
   * @param fails whether some of its calls always fail
   * @param flaky whether each call fails once before it works
   * @param limit the most calls at once, or 0 for any number
   * @param waits whether it holds no core
   */
  record Behaviour(boolean fails, boolean flaky, int limit, boolean waits) {
    static final Behaviour PLAIN = new Behaviour(false, false, 0, false);
  }

  /**
   * A sub-pipeline.
   *
   * @param until the task that ends the loop, or null if it is no loop
   */
  record Use(RandomPipeline pipeline, Def output, Def until, int limit) {
    boolean loops() {
      return until != null;
    }

    @Override
    public String toString() {
      return pipeline.name() + "." + output + (loops() ? " until " + until + " <= " + limit : "");
    }
  }

  /** One value. Only a sub-pipeline has a use. */
  record Def(
      String name, Kind kind, List<Param> params, List<String> axes, Behaviour behaviour, Use use) {
    boolean isMapped() {
      return !axes.isEmpty();
    }

    /** Returns whether its value for one key is one that a task of this kind could return. */
    boolean gives(Kind type) {
      return switch (kind) {
        case INPUT -> type == Kind.FLAG && name.equals("c");
        case REDUCE -> type == Kind.TEXT;
        case USE -> !use.output().isMapped() && use.output().gives(type);
        default -> kind == type;
      };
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

  static List<String> axesOf(List<Param> params) {
    return params.stream().flatMap(param -> param.mappedAxes().stream()).distinct().toList();
  }

  List<Def> outputs() {
    return defs.stream().filter(def -> def.kind() != Kind.INPUT).toList();
  }

  Def def(String name) {
    return defs.stream().filter(def -> def.name().equals(name)).findFirst().orElseThrow();
  }

  /** Lists it, and then its sub-pipelines. */
  @Override
  public String toString() {
    Set<String> listings = new LinkedHashSet<>();
    listings.add(
        outputs().stream()
            .map(RandomPipeline::line)
            .collect(Collectors.joining("\n", name + ":\n", "\n")));
    defs.stream()
        .filter(def -> def.kind() == Kind.USE)
        .forEach(def -> listings.add(def.use().pipeline().toString()));
    return String.join("", listings);
  }

  private static String line(Def def) {
    return "  %s%s = %s %s%s"
        .formatted(
            def,
            def.isMapped() ? def.axes() : "",
            def.kind() == Kind.USE ? def.use() : def.kind(),
            def.params(),
            def.behaviour().equals(Behaviour.PLAIN) ? "" : " " + def.behaviour());
  }
}
