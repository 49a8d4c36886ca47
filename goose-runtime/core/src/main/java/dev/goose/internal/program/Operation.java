package dev.goose.internal.program;

import dev.goose.flow.Body;
import dev.goose.graph.Needs;
import dev.goose.internal.flow.Policy;
import dev.goose.internal.value.IterationOrder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Step} does. */
public sealed interface Operation {
  /** An operation that is part of a job, and so runs on a worker. */
  sealed interface OnWorker extends Operation {}

  /**
   * Calls the user's code.
   *
   * @param arguments how many of the step's reads the code takes; it only waits for the rest
   * @param parts the accessors that take each further output from the result
   * @param effect whether it must never run again once it has finished
   * @param views by position, the parts that the code can see of an argument, if not all
   */
  record Call(
      TaskId task,
      Body body,
      int arguments,
      List<Body> parts,
      Policy policy,
      boolean effect,
      boolean takesResources,
      Map<Integer, List<String>> views)
      implements OnWorker {
    Call withoutNeeds() {
      Policy plain =
          new Policy(
              policy.retries(),
              policy.timeout(),
              Needs.DEFAULT,
              policy.writesFiles(),
              policy.caching());
      return new Call(task, body, arguments, parts, plain, effect, takesResources, views);
    }

    /** Returns whether another call of the same task is equal, far sooner than equals would. */
    @SuppressWarnings("ReferenceEquality") // Calls that share no policy are only not shared.
    boolean isLike(Call other) {
      return body.equals(other.body)
          && policy == other.policy
          && parts == other.parts
          && views == other.views
          && arguments == other.arguments
          && effect == other.effect
          && takesResources == other.takesResources;
    }
  }

  /** Runs code of GOOSE's own, which is too brief to be worth timing. */
  record BuiltIn(Body body, List<Body> parts) implements OnWorker {
    /** Waits for a value without reading it. */
    public static final BuiltIn DONE = new BuiltIn(in -> null, List.of());
  }

  /** Takes a collection's {@link Keys}. A fault in them ends the run, whoever reads them. */
  record TakeKeys(String collection) implements OnWorker {
    /** Returns the keys of the collection's value in a program. */
    public Keys keysOf(@Nullable Object value, Program program) {
      return Keys.of(collection, value, program.caches() && IterationOrder.isArbitrary(value));
    }
  }

  /** Pairs a resource's code with its arguments, so that each worker can make its own. */
  record Describe(Body body) implements OnWorker {}

  /**
   * Gives whether the steps that have it as a condition are to run: if a boolean is as wanted.
   *
   * @param orFailed whether they also run if the boolean failed, since they take that as an outcome
   */
  record Condition(String name, boolean wanted, boolean orFailed) implements OnWorker {}

  /** Makes a value of one that may be absent, or that may hold failures. */
  enum Wrap implements OnWorker {
    /** An {@code Optional}, which is empty if the value was skipped. */
    OPTIONAL,
    /** An outcome, which may be a failure. */
    OUTCOME,
    /**
     * A gather of outcomes as it is, so that the cache can observe it on a carried value's way
     * round.
     */
    OBSERVED
  }

  /** Hands on a value of the key before, or at the first key another. */
  record Previous() implements OnWorker {}

  /**
   * Ends a round of a loop. It reads whether the round was to run, the state before and after it,
   * whether that has settled, and the side effects. It writes the state, and whether to go on.
   */
  record EndOfRound() implements OnWorker {}

  /** Supplies one of the flow's inputs or overrides. */
  record Constant(int position) implements Operation {}

  /** Supplies each cell's key. */
  record Key() implements Operation {}

  /** Supplies the first of some rounds of a loop with what an {@link EndOfRound} would write. */
  record StartOfRounds() implements Operation {}

  /**
   * Brings values out of the space of the first port read, {@linkplain Step#along along} some or
   * all of that space's axes.
   */
  sealed interface Collect extends Operation {}

  /** Bundles every cell. */
  record Gather(boolean outcomes) implements Collect {}

  /** Takes the result of a fold from the first cell. */
  record Folded() implements Collect {}

  /** Gives whether a condition holds in any cell. */
  record Any() implements Collect {}

  /** Takes a loop's state from the round that settles it. */
  record Loop(int limit) implements Collect {}
}
