package dev.goose.random;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.random.Missing.Failed;
import dev.goose.random.Missing.Skipped;
import dev.goose.random.Node.Call;
import dev.goose.random.Node.Read;
import dev.goose.random.Node.Role;
import dev.goose.random.RandomPipeline.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** The default seeds put each part of the language to use, in a value that an output needs. */
class DrawnFeaturesTest {
  private final Map<String, BiPredicate<Node, Object>> unseen = new LinkedHashMap<>();

  @Test
  void conditions() {
    for (Role role : List.of(Role.TASK, Role.FOLD, Role.GATHER, Role.LOOP)) {
      skipped("a skipped " + role, node -> node.role == role);
    }
    skipped("a skipped side effect", node -> node.def.kind() == Kind.EFFECT);
    skipped("a mapped condition", node -> hasFlag(node, flag -> flag.def.isMapped()));
    skipped("a conditional condition", node -> hasFlag(node, flag -> !flag.conditions.isEmpty()));
    skipped(
        "a condition in a sub-pipeline", node -> hasFlag(node, flag -> flag.name.contains("/")));
    made("several conditions", node -> node.conditions.size() > 2);
    made("unless", node -> node.conditions.stream().anyMatch(each -> !each.wanted()));
    made(
        "an optional of what may be skipped",
        node -> reads(node, read -> read.optional() && !read.source().conditions.isEmpty()));
    failed("a failed boolean", node -> node.def.kind() == Kind.FLAG);
    checkAllAreSeen();
  }

  @Test
  void carriedStates() {
    state("its own", (node, read) -> read.state().get().equals(node));
    state("one from downstream", (node, read) -> read.state().get().order > node.order);
    state("one from upstream", (node, read) -> read.state().get().order < node.order);
    state("one of several axes", (node, read) -> read.state().get().def.axes().size() > 1);
    state("a mapped first", (node, read) -> read.source().def.isMapped());
    state("an optional one", (node, read) -> read.optional());
    passesThrough("a sub-pipeline", node -> node.def.kind() == Kind.INPUT);
    passesThrough("a loop", node -> node.role == Role.LOOP);
    passesThrough("a gather", node -> node.role == Role.GATHER);
    state("through a condition", (node, read) -> hasFlag(node, flag -> inCycle(node, flag)));
    made("two at once", node -> node.reads.stream().filter(this::isPrevious).count() > 1);
    failed("a failed one", node -> reads(node, this::isPrevious));
    checkAllAreSeen();
  }

  @Test
  void loops() {
    made("a mapped loop", node -> node.role == Role.LOOP && node.def.isMapped());
    made("a nested loop", node -> node.role == Role.LOOP && inALoop(node));
    made("a fan-out in a loop", node -> node.def.isMapped() && inALoop(node));
    made("a side effect in a loop", node -> node.def.kind() == Kind.EFFECT && inALoop(node));
    made("a fed input", node -> node.role == Role.FED);
    unseen.put(
        "passing the limit",
        (node, value) ->
            node.role == Role.LOOP
                && value instanceof Failed failed
                && failed.calls().stream().anyMatch(call -> call.startsWith(node.name + " ")));
    checkAllAreSeen();
  }

  @Test
  void gathersAndOptions() {
    Predicate<Node> partial =
        node -> node.reads.get(0).source().def.axes().size() > node.gathered.size();
    Predicate<Node> outcomes = node -> reads(node, read -> read.mode() == Mode.PAIRED_OUTCOME);
    made("a gather of some axes", node -> node.role == Role.GATHER && partial.test(node));
    made("a fold of some axes", node -> node.role == Role.FOLD && partial.test(node));
    made(
        "outcomes of some axes",
        node -> node.role == Role.GATHER && partial.and(outcomes).test(node));
    made("an outcome for each key", node -> node.role == Role.COPY && outcomes.test(node));
    made("a task that waits", node -> node.def.behaviour().waits());
    made("an override", node -> node.role == Role.CONSTANT && node.def.kind() != Kind.INPUT);
    checkAllAreSeen();
  }

  private void checkAllAreSeen() {
    for (int i = 0; i < 2 * Trial.SEEDS && !unseen.isEmpty(); i++) {
      Request request = Request.draw(Request.random(i / 2), i % 2 == 0);
      SequentialEvaluation meaning = new SequentialEvaluation();
      request.roots(request.flatten()).forEach(meaning::valueOf);
      meaning.values.forEach(this::see);
    }
    assertThat(unseen.keySet()).isEmpty();
  }

  private void see(Call call, Object value) {
    unseen.values().removeIf(feature -> feature.test(call.node(), value));
  }

  private void made(String name, Predicate<Node> feature) {
    unseen.put(name, (node, value) -> !(value instanceof Missing) && feature.test(node));
  }

  private void skipped(String name, Predicate<Node> feature) {
    unseen.put(name, (node, value) -> value instanceof Skipped && feature.test(node));
  }

  private void failed(String name, Predicate<Node> feature) {
    unseen.put(name, (node, value) -> value instanceof Failed && feature.test(node));
  }

  private void state(String name, BiPredicate<Node, Read> feature) {
    made(name, node -> reads(node, read -> isPrevious(read) && feature.test(node, read)));
  }

  private void passesThrough(String name, Predicate<Node> feature) {
    state(
        "through " + name,
        (node, read) ->
            read.state().get().upstream().stream()
                .anyMatch(
                    other ->
                        feature.test(other)
                            && other.axes.contains(read.along())
                            && inCycle(node, other)));
  }

  private boolean isPrevious(Read read) {
    return read.mode() == Mode.PREVIOUS;
  }

  private static boolean inCycle(Node one, Node other) {
    return one.upstream().contains(other) && other.upstream().contains(one);
  }

  private static boolean inALoop(Node node) {
    return node.axes.stream().anyMatch(axis -> axis.role == Role.ROUNDS);
  }

  private static boolean hasFlag(Node node, Predicate<Node> feature) {
    return node.conditions.stream().anyMatch(condition -> feature.test(condition.flag()));
  }

  private static boolean reads(Node node, Predicate<Read> feature) {
    return node.reads.stream().anyMatch(feature);
  }
}
