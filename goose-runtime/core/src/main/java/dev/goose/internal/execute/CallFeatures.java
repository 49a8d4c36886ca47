package dev.goose.internal.execute;

import dev.goose.cost.Call;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.program.TaskId;
import dev.goose.internal.storage.KeyLabels;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Describes a call as history sees it, in the same way when it is planned and when it has run: a
 * size, a hash of the keys, and the numbers among the inputs and keys that it takes. Nothing that a
 * task computed is kept, nor any text.
 */
public final class CallFeatures {
  private static final int MOST_PARAMETERS = 16;

  private static final ClassValue<List<Field>> NUMERIC_COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> record) {
          List<Field> fields = new ArrayList<>();
          for (Field field : record.getDeclaredFields()) {
            boolean numeric =
                field.getType().isPrimitive() || Number.class.isAssignableFrom(field.getType());
            if (numeric && !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
              fields.add(field);
            }
          }
          return fields;
        }
      };

  private CallFeatures() {}

  /** Describes a call, asking only for the arguments that are inputs or keys. */
  public static Call of(
      TaskId task,
      Step step,
      List<Object> keys,
      double inputBytes,
      IntFunction<@Nullable Object> argument) {
    Map<String, Double> parameters = new HashMap<>();
    int arguments =
        step.shape() == Step.Shape.MAP && step.operation() instanceof Operation.Call call
            ? call.arguments()
            : 0;
    for (int i = 0; i < arguments && parameters.size() < MOST_PARAMETERS; i++) {
      Port port = step.reads().get(i);
      Operation source = port.step().operation();
      if (source instanceof Operation.Constant || source instanceof Operation.Key) {
        addNumbers(port.name(), argument.apply(i), parameters);
      }
    }
    return new Call(task.qualifiedName(), inputBytes, hash(keys), parameters);
  }

  /** Returns whether an argument counts towards the size of the input, as a resource does not. */
  static boolean isSized(Step step, int position) {
    return step.shape() != Step.Shape.MAP
        || !(step.reads().get(position).step().operation() instanceof Operation.Describe);
  }

  private static void addNumbers(String name, @Nullable Object value, Map<String, Double> numbers) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      numbers.put(name, number.doubleValue());
    } else if (value instanceof Record) {
      for (Field field : NUMERIC_COMPONENTS.get(value.getClass())) {
        try {
          addNumbers(name + "." + field.getName(), field.get(value), numbers);
        } catch (IllegalAccessException e) {
          throw new LinkageError(field + " was made accessible", e);
        }
      }
    }
  }

  /** Hashes the keys' text with FNV-1a, since an enum's own hash differs from JVM to JVM. */
  private static OptionalLong hash(List<Object> keys) {
    if (keys.isEmpty()) {
      return OptionalLong.empty();
    }
    String text = KeyLabels.of(keys).toString();
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return OptionalLong.of(hash);
  }
}
