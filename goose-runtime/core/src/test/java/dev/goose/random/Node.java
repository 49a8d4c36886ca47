package dev.goose.random;

import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.RandomPipeline.Def;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A value of a {@link FlatPipeline}. An axis is the node of its collection. */
final class Node {
  enum Role {
    CONSTANT,
    TASK,
    PART,
    FOLD,
    GATHER,
    /** What its one read gives: an input of a sub-pipeline, or an outcome. */
    COPY,
    /** The input that gets a loop's output of the round before. */
    FED,
    LOOP,
    /** The axis of a loop's rounds, which has no value. */
    ROUNDS
  }

  /**
   * One value that a node takes. A gather is a node of its own, so every read pairs by key.
   *
   * @param state for a read of the key before, the carried value, which may be made later
   * @param along the axis that the state follows
   */
  record Read(Node source, Mode mode, boolean optional, Supplier<Node> state, Node along) {
    Read(Node source, Mode mode) {
      this(source, mode, false, null, null);
    }
  }

  /**
   * A boolean that must be true, or false.
   *
   * @param orFailed whether it also holds if it failed for a key, since an outcome takes that
   */
  record Condition(Node flag, boolean wanted, boolean orFailed) {}

  /** A node's value for some keys. */
  record Call(Node node, List<Object> keys) {
    /** Returns its task and keys, as a run names them. */
    String id() {
      return TaskCode.id(node.name, keys);
    }
  }

  final String name;
  final Role role;
  final Def def;

  /** Those of the sub-pipelines around it, and then its own. */
  final List<Node> axes;

  final List<Read> reads = new ArrayList<>();

  /** In the order in which they are asked. */
  final List<Condition> conditions = new ArrayList<>();

  /** The names that it has in the pipelines that it passes into or out of. */
  final Set<String> aliases = new HashSet<>();

  /** For a gather or fold, the axes that it takes in from its first read. */
  List<Node> gathered = List.of();

  /** For a loop, its axis. */
  Node rounds;

  /** For that axis, what each round evaluates: the output, the until, and the side effects. */
  List<Node> round = List.of();

  Object constant;

  /** Its place among the declarations. */
  int order;

  Node(String name, Role role, Def def, List<Node> axes) {
    this.name = name;
    this.role = role;
    this.def = def;
    this.axes = axes;
    aliases.add(name);
  }

  /** Returns the call for these keys. An axis without one has null. */
  Call at(Map<Node, Object> keys) {
    return new Call(this, axes.stream().map(keys::get).toList());
  }

  boolean isInside(Node loop) {
    return loop.role == Role.LOOP && axes.contains(loop.rounds);
  }

  /** Returns itself and all that it rests on, for any key. */
  Set<Node> upstream() {
    Set<Node> found = new LinkedHashSet<>();
    addUpstream(found);
    return found;
  }

  private void addUpstream(Set<Node> found) {
    if (found.add(this)) {
      for (Read read : reads) {
        read.source().addUpstream(found);
        if (read.mode() == Mode.PREVIOUS) {
          read.state().get().addUpstream(found);
        }
      }
      conditions.forEach(condition -> condition.flag().addUpstream(found));
      gathered.forEach(axis -> axis.addUpstream(found));
      if (role == Role.LOOP) {
        rounds.addUpstream(found);
      }
      // A round rests on all of the round before.
      axes.forEach(axis -> axis.addUpstream(found));
      round.forEach(node -> node.addUpstream(found));
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
