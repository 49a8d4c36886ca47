package dev.goose.internal.codec;

import static java.lang.invoke.MethodType.methodType;

import dev.goose.internal.value.PrivateAccess;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Names the class of a serialisable lambda, which has no name that another JVM could load. With
 * that, what the lambda captures is copied like any other object's fields.
 */
final class Lambdas {
  private static final String SEPARATOR = " ";

  private Lambdas() {}

  static boolean isName(String name) {
    return name.contains(SEPARATOR);
  }

  static String nameOf(Object lambda) {
    SerializedLambda form = PrivateAccess.describe(lambda);
    if (form == null) {
      throw Encoder.refusal(lambda);
    }
    StringBuilder captured = new StringBuilder(":");
    for (int i = 0; i < form.getCapturedArgCount(); i++) {
      Object value = form.getCapturedArg(i);
      boolean box = value != null && methodType(value.getClass()).hasWrappers();
      captured.append(
          box ? methodType(value.getClass()).unwrap().returnType().descriptorString() : "L");
    }
    return String.join(
        SEPARATOR,
        form.getCapturingClass(),
        form.getFunctionalInterfaceClass(),
        form.getFunctionalInterfaceMethodName(),
        form.getFunctionalInterfaceMethodSignature(),
        Integer.toString(form.getImplMethodKind()),
        form.getImplClass(),
        form.getImplMethodName(),
        form.getImplMethodSignature(),
        form.getInstantiatedMethodType(),
        captured);
  }

  /** Has the class that wrote a lambda make one that captures only zeros, and returns its class. */
  static Class<?> load(String name, ClassLoader loader) {
    String[] parts = name.split(SEPARATOR, -1);
    Class<?> author = ClassLayout.load(parts[0].replace('/', '.'), loader);
    Object[] zeros = parts[9].chars().skip(1).mapToObj(Lambdas::zero).toArray();
    var form =
        new SerializedLambda(
            author,
            parts[1],
            parts[2],
            parts[3],
            Integer.parseInt(parts[4]),
            parts[5],
            parts[6],
            parts[7],
            parts[8],
            zeros);
    try {
      Method make = author.getDeclaredMethod("$deserializeLambda$", SerializedLambda.class);
      return PrivateAccess.open(make).invoke(null, form).getClass();
    } catch (ReflectiveOperationException e) {
      throw new CodecException(author.getName() + " no longer has the lambda " + parts[6], e);
    }
  }

  private static @Nullable Object zero(int descriptor) {
    return switch (descriptor) {
      case 'Z' -> false;
      case 'B' -> (byte) 0;
      case 'C' -> (char) 0;
      case 'S' -> (short) 0;
      case 'I' -> 0;
      case 'J' -> 0L;
      case 'F' -> 0f;
      case 'D' -> 0d;
      default -> null;
    };
  }
}
