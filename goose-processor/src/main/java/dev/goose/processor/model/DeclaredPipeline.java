package dev.goose.processor.model;

import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline as it is written.
 *
 * @param inputsType its member type named {@code Inputs}, if it has one
 * @param steps in the order of the source, at least among those that provide a boolean
 */
public record DeclaredPipeline(
    TypeElement type,
    @Nullable TypeElement inputsType,
    List<DeclaredValue> inputs,
    List<DeclaredStep> steps) {
  public String qualifiedName() {
    return type.getQualifiedName().toString();
  }

  public String simpleName() {
    return type.getSimpleName().toString();
  }

  /** Returns the inputs, and then what each step provides. */
  public List<DeclaredValue> values() {
    List<DeclaredValue> values = new ArrayList<>(inputs);
    for (DeclaredStep step : steps) {
      values.addAll(step.values());
    }
    return values;
  }

  /** Returns whether code in any package can name the pipeline. */
  public boolean isPublic() {
    return TypeNesting.of(type).stream()
        .map(Element::getModifiers)
        .allMatch(m -> m.contains(Modifier.PUBLIC));
  }
}
