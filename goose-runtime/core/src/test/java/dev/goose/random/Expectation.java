package dev.goose.random;

import static com.google.common.truth.Truth.assertWithMessage;
import static dev.goose.random.TaskCode.render;

import dev.goose.SkippedException;
import dev.goose.TaskFailedException;
import dev.goose.annotations.Outcome;
import dev.goose.flow.Output;
import dev.goose.random.Missing.Failed;
import dev.goose.random.Missing.Skipped;
import dev.goose.random.Node.Call;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What a request must come to, and the checks that it did. */
final class Expectation {
  private final Request request;
  private final FlatPipeline flat;
  private final SequentialEvaluation meaning = new SequentialEvaluation();
  private final PermittedCalls permitted;

  /** The failures that reach an output. */
  private final Set<String> reaching;

  Expectation(Request request) {
    this.request = request;
    flat = request.flatten();
    List<Node> roots = request.roots(flat);
    Missing missing = Missing.among(roots.stream().map(meaning::valueOf).toList());
    reaching = missing instanceof Failed failed ? failed.calls() : Set.of();
    permitted = new PermittedCalls(roots);
  }

  /** Returns the calls that a sequential evaluation makes. */
  Set<Call> calls() {
    return meaning.calls;
  }

  /** Returns all that the outputs rest on. */
  Set<Node> nodes() {
    return permitted.nodes();
  }

  boolean hasConditions() {
    return nodes().stream().anyMatch(node -> !node.conditions.isEmpty());
  }

  boolean nothingCanFail() {
    return permitted.failures().isEmpty();
  }

  /** Asks for each wanted output in turn. */
  void checkValues(Function<Output<Object, Object>, Object> results) {
    request.wanted().forEach(def -> checkValue(def, results));
  }

  private void checkValue(Def def, Function<Output<Object, Object>, Object> results) {
    Object expected = meaning.valueOf(flat.output(def));
    try {
      String actual = render(results.apply(Request.output(def)));
      boolean nothing = def.kind() == Kind.EFFECT && !(expected instanceof Missing);
      assertWithMessage(def.name()).that(actual).isEqualTo(render(nothing ? null : expected));
    } catch (SkippedException e) {
      assertWithMessage("%s is %s, but %s", def, expected, e)
          .that(expected instanceof Skipped)
          .isTrue();
      assertWithMessage("the condition that skipped %s", def)
          .that(e.condition())
          .isIn(
              ((Skipped) expected)
                  .flags().stream().flatMap(flag -> flag.aliases.stream()).toList());
    }
  }

  /** Checks a run that ended well, and the failures that it says it went on after. */
  void checkSuccess(Collection<? extends Outcome.Failure<?>> tolerated) {
    assertWithMessage("failures that should have ended the run").that(reaching).isEmpty();
    checkBetween("tolerated failures", meaning.failures, ids(tolerated), permitted.failures());
  }

  void checkFailure(TaskFailedException e, boolean keptGoing) {
    Set<String> named = ids(e.failures());
    checkBetween("failures", keptGoing ? reaching : Set.of(), named, permitted.failures());
    assertWithMessage("a failure reaches an output, since %s ended %s", e, request.wanted())
        .that(!reaching.isEmpty() || named.stream().anyMatch(permitted.unreadFailures::contains))
        .isTrue();
  }

  /**
   * Checks that no call was made that should have been spared.
   *
   * @param finished whether all that is needed should have run
   */
  void checkCalls(Collection<String> made, boolean finished) {
    List<String> needed = meaning.calls.stream().filter(call -> finished).map(Call::id).toList();
    checkBetween("calls", needed, Set.copyOf(made), permitted.calls);
  }

  private static void checkBetween(
      String what, Collection<String> least, Set<String> actual, Set<String> most) {
    assertWithMessage("missing %s, among %s", what, actual)
        .that(least.stream().filter(each -> !actual.contains(each)).toList())
        .isEmpty();
    assertWithMessage("unexpected %s", what)
        .that(actual.stream().filter(each -> !most.contains(each)).toList())
        .isEmpty();
  }

  private static Set<String> ids(Collection<? extends Outcome.Failure<?>> failures) {
    Set<String> ids = new HashSet<>();
    failures.forEach(failure -> ids.add(TaskCode.id(failure.task(), failure.keys())));
    return ids;
  }
}
