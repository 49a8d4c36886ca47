package dev.goose.processor.model;

import dev.goose.annotations.internal.Generated;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;

/**
 * The names of a pipeline's parameters, and the order of its conditions. Source has them; for a
 * compiled pipeline they come from the {@link Generated} annotation on its graph class.
 */
public final class Signatures {
  public static final int VERSION = 3;

  /** Takes every name from the parameter itself. */
  public static final Signatures IN_SOURCE = new Signatures(List.of());

  private final Map<String, List<String>> byMethod = new HashMap<>();
  private final Map<String, Integer> positions = new HashMap<>();

  private Signatures(List<String> recorded) {
    for (String signature : recorded) {
      List<String> names = List.of(signature.split(" ", -1));
      byMethod.put(names.get(0), names.subList(1, names.size()));
      positions.put(names.get(0), positions.size());
    }
  }

  /** Returns the names recorded on a graph class, if this version of the processor wrote it. */
  public static Optional<Signatures> recordedOn(TypeElement graphClass) {
    Annotations annotations = new Annotations(graphClass);
    if (annotations.get(Generated.class, "version", Integer.class, 0) != VERSION) {
      return Optional.empty();
    }
    return Optional.of(new Signatures(annotations.texts(Generated.class, "signatures")));
  }

  /** Returns the signature to record for a step. */
  public static String of(DeclaredStep step) {
    StringBuilder signature = new StringBuilder(step.name());
    for (DeclaredStep.Parameter parameter : step.parameters()) {
      signature.append(' ').append(parameter.name());
    }
    return signature.toString();
  }

  /** Returns where a method was recorded, or 0 if it was not. */
  int position(String method) {
    return positions.getOrDefault(method, 0);
  }

  String parameterName(ExecutableElement method, int position) {
    List<String> names = byMethod.getOrDefault(method.getSimpleName().toString(), List.of());
    return position < names.size()
        ? names.get(position)
        : method.getParameters().get(position).getSimpleName().toString();
  }
}
