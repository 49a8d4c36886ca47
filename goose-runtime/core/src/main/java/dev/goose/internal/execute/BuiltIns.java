package dev.goose.internal.execute;

import dev.goose.annotations.Outcome;
import dev.goose.flow.Arguments;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.Handle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values that GOOSE's own steps make. */
final class BuiltIns {
  private BuiltIns() {}

  /** Returns the value of a step whose inputs are all there. */
  static @Nullable Object valueOf(Operation operation, Arguments in) throws Throwable {
    if (operation instanceof Operation.BuiltIn builtIn) {
      return builtIn.body().run(in);
    }
    Object value = in.get(0);
    if (operation instanceof Operation.Condition condition) {
      // A value that is no boolean fails the plain condition, and that failure is the outcome.
      return (condition.orFailed() && !(value instanceof Boolean))
          || truthOf(value, condition.name()) == condition.wanted();
    }
    return operation == Operation.Wrap.OPTIONAL
        ? Optional.ofNullable(value)
        : new Outcome.Success<>(value);
  }

  /** Returns the value that a step makes of an absent input, or that absence if it makes none. */
  static @Nullable Object inPlaceOf(Handle.Absent absent, Step step, RunnerHost host) {
    Operation operation = step.operation();
    if (Handle.isSkipped(absent) && operation == Operation.Wrap.OPTIONAL) {
      return Optional.empty();
    } else if (Handle.isSkipped(absent) && operation == Operation.BuiltIn.DONE) {
      return null;
    }
    if (absent instanceof Handle.Failed failed && failed.isOfKeys() && step.absorbsFailureOf(0)) {
      return operation == Operation.Wrap.OUTCOME ? host.asValue(failed.failure()) : true;
    }
    return absent;
  }

  /** Returns a value that has to be a boolean, given its name. */
  static boolean truthOf(@Nullable Object value, String name) {
    if (value instanceof Boolean truth) {
      return truth;
    }
    throw new IllegalArgumentException(
        "'%s' is %s, but a condition must be true or false"
            .formatted(name, value == null ? "null" : "a " + value.getClass().getName()));
  }
}
