package dev.goose.execute;

import dev.goose.flow.Body;
import dev.goose.program.Operation;
import dev.goose.storage.Demand;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Optional;

/** Finds the method in which the user's code for a task starts. */
final class EntryPoints {
  private EntryPoints() {}

  /** Returns the method, or nothing if the code is neither a task's method nor a lambda. */
  static Optional<Demand.Method> of(Operation.Call call) {
    if (call.body() instanceof Body.Generated generated) {
      return Optional.of(new Demand.Method(generated.pipeline(), call.task().name()));
    }
    try {
      Object lambda = unwrapped(call.body());
      Method describe = lambda.getClass().getDeclaredMethod("writeReplace");
      describe.setAccessible(true);
      if (!(describe.invoke(lambda) instanceof SerializedLambda form)) {
        return Optional.empty();
      }
      String owner = form.getImplClass().replace('/', '.');
      ClassLoader loader = lambda.getClass().getClassLoader();
      return Optional.of(
          new Demand.Method(Class.forName(owner, false, loader), form.getImplMethodName()));
    } catch (ReflectiveOperationException | RuntimeException e) {
      return Optional.empty();
    }
  }

  /** The builder holds a typed lambda in a record of its own. */
  private static Object unwrapped(Body body) throws IllegalAccessException {
    Class<?> type = body.getClass();
    if (!type.isRecord() || !type.getPackageName().equals(Body.class.getPackageName())) {
      return body;
    }
    Field code = type.getDeclaredFields()[0];
    code.setAccessible(true);
    return code.get(body);
  }
}
