package dev.goose.internal.code;

import dev.goose.flow.Body;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * The user's code behind a {@link Body}: a method of a pipeline, or a lambda or object given to the
 * builder.
 *
 * @param owner the class whose class path the code comes from
 * @param method the name of the pipeline's method, or null if the body itself is the code
 */
public record TaskCode(Class<?> owner, @Nullable String method) {
  /** Returns the code of the body of a step, which has a path for its name in a sub-pipeline. */
  public static TaskCode of(Body body, String step) {
    if (body instanceof Body.Generated generated) {
      return new TaskCode(generated.pipeline(), step.substring(step.lastIndexOf('/') + 1));
    }
    return new TaskCode(unwrap(body).getClass(), null);
  }

  /** Returns the user's own lambda or object, which the builder may hold in a body of its own. */
  public static Object unwrap(Body body) {
    Object code = body;
    if (ClassPath.isGoose(body.getClass())) {
      for (Field field : ClassShape.of(body).fields()) {
        Object held = PrivateAccess.read(field, body);
        code = held == null || ClassShape.isJdk(held.getClass()) ? code : held;
      }
    }
    return code;
  }
}
