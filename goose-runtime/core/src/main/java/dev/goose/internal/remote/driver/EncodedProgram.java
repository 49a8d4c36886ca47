package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.flow.Body;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A program as bytes, and the id under which workers keep it, which is a hash of them. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record EncodedProgram(UUID id, byte[] source) {
  /** Whether code of a class can capture nothing that changes, as generated code cannot. */
  private static final ClassValue<Boolean> IS_FIXED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
              .flatMap(each -> Stream.of(each.getDeclaredFields()))
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .allMatch(
                  field ->
                      Modifier.isFinal(field.getModifiers())
                          && (field.getType().isPrimitive() || field.getType() == String.class));
        }
      };

  /** Returns a program with what its lambdas capture now. It is remembered if that is fixed. */
  static EncodedProgram of(Pass.Source source, Program program, ShippedClassPath classPath) {
    boolean fixed =
        program.steps().stream()
            .flatMap(EncodedProgram::bodiesOf)
            .allMatch(body -> IS_FIXED.get(body.getClass()));
    return fixed
        ? source
            .blueprint()
            .derived(
                List.of(classPath, source.overridden()),
                EncodedProgram.class,
                () -> write(source, classPath))
        : write(source, classPath);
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

  private static EncodedProgram write(Pass.Source source, ShippedClassPath classPath) {
    try {
      byte[] bytes = classPath.codec.encode(source);
      ByteBuffer named = ByteBuffer.allocate(Long.BYTES + bytes.length);
      named.putLong(classPath.id.getLeastSignificantBits()).put(bytes);
      return new EncodedProgram(UUID.nameUUIDFromBytes(named.array()), bytes);
    } catch (CodecException e) {
      throw new GooseException(
          "The code of %s cannot travel to the workers, because of something that a task's lambda captures: %s"
              .formatted(source.blueprint(), e.getMessage()),
          e);
    }
  }
}
