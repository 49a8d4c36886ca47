package dev.goose.internal.execute;

import dev.goose.flow.Body;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.program.Operation;
import dev.goose.internal.storage.Demand;
import dev.goose.internal.value.PrivateAccess;
import java.lang.invoke.SerializedLambda;
import java.util.Optional;

/** Finds the method in which the user's code for a task starts. */
final class EntryPoints {
  private EntryPoints() {}

  /** Returns the method, or nothing if the code is neither a task's method nor a lambda. */
  static Optional<Demand.Method> of(Operation.Call call) {
    if (call.body() instanceof Body.Generated generated) {
      return Optional.of(new Demand.Method(generated.pipeline(), call.task().name()));
    }
    Object lambda = TaskCode.unwrap(call.body());
    SerializedLambda form = PrivateAccess.describe(lambda);
    if (form == null) {
      return Optional.empty();
    }
    try {
      String owner = form.getImplClass().replace('/', '.');
      ClassLoader loader = lambda.getClass().getClassLoader();
      return Optional.of(
          new Demand.Method(Class.forName(owner, false, loader), form.getImplMethodName()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }
}
