package dev.goose.internal.program;

import static dev.goose.internal.program.Lists.joined;

import dev.goose.internal.program.ProgramBuilder.Cells;
import dev.goose.internal.program.ProgramBuilder.Place;
import java.util.List;

/** The steps that make a loop of a sub-pipeline: a space of rounds, and two carries along it. */
final class LoopSteps {
  /** Where the sub-pipeline's steps go. */
  final Place place;

  /** The state that a round starts from. */
  final Port state;

  /** Whether a round is to run, which each of its tasks must have as a condition. */
  final Port running;

  private final ProgramBuilder out;
  private final String name;
  private final Place outer;

  /** Adds the steps that start each round, given the first state and the loop's own conditions. */
  LoopSteps(
      ProgramBuilder out, String name, int depth, Port first, Place outer, List<Port> conditions) {
    this.out = out;
    this.name = name;
    this.outer = outer;
    Operation one = new Operation.BuiltIn(in -> List.of(1), List.of());
    Port firstRound =
        out.add("start(" + name + ")", one, outer, List.of(first), conditions, List.of()).get(0);
    Axis axis = out.axis(name + "/rounds", depth, firstRound, outer);
    place = out.within(outer, List.of(axis));
    place.space().loop = true;
    List<Port> start =
        out.add(
            "first(" + name + ")",
            new Operation.StartOfRounds(),
            place,
            List.of(first),
            List.of(),
            List.of("true"));
    running = out.previous(name + " goes on", start.get(1), axis, place);
    out.conditions.add(running);
    state = out.previous(name, start.get(0), axis, place);
  }

  /** Adds the steps that end each round, and returns the port that has the last state. */
  Port end(Port next, Port settled, List<Port> effects, int limit) {
    List<Axis> rounds = place.space().axes();
    List<Port> reads =
        joined(List.of(running, state, next, settled), effects.stream().map(out::done).toList());
    Cells cells = new Cells(Step.Shape.MAP, place, rounds);
    List<Port> end =
        out.add(
            "round(" + name + ")",
            new Operation.EndOfRound(),
            cells,
            reads,
            List.of(),
            List.of(name + " goes on"));
    out.carry(state, end.get(0));
    out.carry(running, end.get(1));
    return out.collect(name, new Operation.Loop(limit), end.get(0), rounds, outer);
  }
}
