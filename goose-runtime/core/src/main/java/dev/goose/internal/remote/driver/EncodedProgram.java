package dev.goose.internal.remote.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.GooseException;
import dev.goose.flow.Body;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.Immutables;
import dev.goose.internal.value.LoadedOnDemand;
import dev.goose.internal.value.PrivateAccess;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program as bytes, and the id under which workers keep it, which is a hash of them. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record EncodedProgram(UUID id, byte[] source) {
  /** The last encoding of a program, which holds until what its code captures has changed. */
  private static final class Latest {
    private final List<Body> changeable;
    private String captured = "";
    private @Nullable EncodedProgram encoded;

    Latest(Program program) {
      Set<Body> bodies = Collections.newSetFromMap(new IdentityHashMap<>());
      changeable =
          program.steps().stream()
              .flatMap(EncodedProgram::bodiesOf)
              .filter(body -> bodies.add(body) && !isFixed(body, DEEPEST_CAPTURE))
              .toList();
    }

    synchronized EncodedProgram now(Pass.Source source, ShippedClassPath classPath) {
      String current = changeable.isEmpty() ? "" : digestOf(classPath.codec.encode(changeable));
      if (encoded == null || !current.equals(captured)) {
        byte[] bytes = classPath.codec.encode(source);
        String name = classPath.id + digestOf(bytes);
        encoded = new EncodedProgram(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)), bytes);
        captured = current;
      }
      return encoded;
    }
  }

  private static final int DEEPEST_CAPTURE = 4;

  private static final ClassValue<Boolean> HAS_ONLY_FINAL_FIELDS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return !ClassShape.isJdk(type)
              && !type.isArray()
              && !LoadedOnDemand.class.isAssignableFrom(type)
              && (type.isRecord() || type.getSuperclass() == Object.class)
              && ClassShape.declaredFields(type).stream()
                  .allMatch(field -> Modifier.isFinal(field.getModifiers()));
        }
      };

  /**
   * Returns a program with what its lambdas capture now. After the first time, only those that
   * capture something that can change are looked at.
   */
  static EncodedProgram of(Pass.Source source, Program program, ShippedClassPath classPath) {
    try {
      return source
          .blueprint()
          .derived(
              List.of(classPath.id, source.overridden()), Latest.class, () -> new Latest(program))
          .now(source, classPath);
    } catch (CodecException e) {
      throw new GooseException(
          "The code of %s cannot travel to the workers, because of something that a task's lambda captures: %s"
              .formatted(source.blueprint(), e.getMessage()),
          e);
    }
  }

  /** Returns whether nothing in some code can change, as in generated code. */
  private static boolean isFixed(@Nullable Object code, int depth) {
    if (code == null || code instanceof Class || Immutables.includes(code)) {
      return true;
    }
    return depth > 0
        && HAS_ONLY_FINAL_FIELDS.get(code.getClass())
        && ClassShape.of(code).fields().stream()
            .allMatch(field -> isFixed(PrivateAccess.read(field, code), depth - 1));
  }

  private static Stream<Body> bodiesOf(Step step) {
    if (step.operation() instanceof Operation.Call call) {
      return Stream.concat(Stream.of(call.body()), call.parts().stream());
    } else if (step.operation() instanceof Operation.BuiltIn builtIn) {
      return Stream.concat(Stream.of(builtIn.body()), builtIn.parts().stream());
    }
    return step.operation() instanceof Operation.Describe stored
        ? Stream.of(stored.body())
        : Stream.empty();
  }

  private static String digestOf(byte[] bytes) {
    return new Hasher().addArray(bytes).finish();
  }
}
