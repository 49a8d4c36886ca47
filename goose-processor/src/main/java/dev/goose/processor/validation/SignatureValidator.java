package dev.goose.processor.validation;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Previous;
import dev.goose.processor.model.Annotations;
import dev.goose.processor.model.DeclaredPipeline;
import dev.goose.processor.model.DeclaredStep;
import dev.goose.processor.model.DeclaredStep.Kind;
import dev.goose.processor.model.DeclaredStep.Parameter;
import dev.goose.processor.model.DeclaredStep.Parameter.Supply;
import dev.goose.processor.model.DeclaredValue;
import dev.goose.processor.model.JavaTypes;
import dev.goose.processor.model.Site;
import dev.goose.processor.model.TypeNesting;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Checks each declaration of a pipeline by itself, before any name is resolved. */
final class SignatureValidator {
  private static final String ON_COMPONENTS =
      "a parameter, or on a component of the record that a @Use method returns";

  private final DeclaredPipeline pipeline;
  private final TypeRules rules;
  private final NameableTypeValidator nameable;
  private final Problems problems;

  SignatureValidator(
      DeclaredPipeline pipeline,
      TypeRules rules,
      NameableTypeValidator nameable,
      Problems problems) {
    this.pipeline = pipeline;
    this.rules = rules;
    this.nameable = nameable;
    this.problems = problems;
  }

  void check() {
    TypeElement type = pipeline.type();
    if (type.getKind() == ElementKind.ANNOTATION_TYPE) {
      problems.add(Site.of(type), Fault.NOT_A_CLASS, type.getSimpleName());
    } else if (pipeline.steps().stream().allMatch(step -> step.kind() == Kind.RESOURCE)) {
      problems.add(Site.of(type), Fault.EMPTY_PIPELINE, type.getSimpleName());
    }
    TypeNesting.of(type).forEach(this::notPrivate);
    notGeneric(type);
    if (pipeline.inputsType() != null) {
      inputs(pipeline.inputsType());
    }
    for (DeclaredStep step : pipeline.steps()) {
      modifiers(step);
      annotations(step);
      result(step);
      for (Parameter parameter : step.parameters()) {
        parameter(step, parameter);
      }
      OptionValidator.check(step, problems);
    }
  }

  private void inputs(TypeElement record) {
    if (record.getKind() != ElementKind.RECORD) {
      problems.add(Site.of(record), Fault.INPUTS_NOT_RECORD);
    }
    notPrivate(record);
    notGeneric(record);
    noRenaming(record.asType(), Site.of(record));
    for (DeclaredValue input : pipeline.inputs()) {
      nameable.check(input.name(), input.type(), input.site());
    }
  }

  private void notPrivate(TypeElement type) {
    if (type.getModifiers().contains(Modifier.PRIVATE)) {
      problems.add(Site.of(type), Fault.PRIVATE, type.getSimpleName());
    }
  }

  private void notGeneric(TypeElement type) {
    if (TypeRules.isFaulty(type.asType())) {
      problems.add(Site.of(type), Fault.TYPE_PARAMETERS, type.getSimpleName());
    }
  }

  private void noRenaming(TypeMirror record, Site site) {
    if (JavaTypes.components(record).stream()
        .anyMatch(part -> new Annotations(part).has(From.class))) {
      problems.add(site, Fault.STRAY_ANNOTATION, "From", ON_COMPONENTS);
    }
  }

  private void modifiers(DeclaredStep step) {
    Site site = step.result().site();
    Set<Modifier> modifiers = step.method().getModifiers();
    if (step.kind() == Kind.USE) {
      if (!modifiers.contains(Modifier.ABSTRACT)) {
        problems.add(site, Fault.NOT_ABSTRACT, step.name());
      }
    } else if (!modifiers.contains(Modifier.STATIC)) {
      problems.add(site, Fault.NOT_STATIC, step.kind(), step.name());
    }
    if (modifiers.contains(Modifier.PRIVATE)) {
      problems.add(site, Fault.PRIVATE, step.name());
    }
    if (!step.method().getTypeParameters().isEmpty()) {
      problems.add(site, Fault.TYPE_PARAMETERS, step.name());
    }
  }

  private void annotations(DeclaredStep step) {
    resolved(step.name(), step.annotations(), step.result().site());
    for (Kind other : Kind.values()) {
      boolean allowed = other == step.kind() || (other == Kind.TASK && step.kind() == Kind.REDUCE);
      if (!allowed && step.annotations().has(other.annotation())) {
        Site site = step.annotations().site(other.annotation());
        problems.add(site, Fault.CONFLICTING_ANNOTATIONS, step.name(), step.kind(), other);
      }
    }
    if (step.kind() == Kind.RESOURCE && step.annotations().has(Outputs.class)) {
      Site site = step.annotations().site(Outputs.class);
      problems.add(site, Fault.CONFLICTING_ANNOTATIONS, step.name(), step.kind(), "@Outputs");
    }
  }

  private void resolved(String name, Annotations annotations, Site site) {
    if (!annotations.resolved()) {
      problems.add(site, Fault.UNRESOLVED, name, "a constant or class in an annotation");
    }
  }

  private void result(DeclaredStep step) {
    DeclaredValue result = step.result();
    if (nameable.check(result.name(), result.type(), result.site())
        && step.annotations().has(Outputs.class)) {
      parts(step);
    }
    if (step.kind() == Kind.RESOURCE && result.isVoid()) {
      problems.add(result.site(), Fault.VOID_RESOURCE, step.name());
    }
    if (step.kind() == Kind.REDUCE && !combinesTwo(step)) {
      problems.add(result.site(), Fault.REDUCE_SIGNATURE, step.name());
    }
  }

  private void parts(DeclaredStep step) {
    TypeMirror record = step.result().type();
    if (step.parts().isEmpty()
        || JavaTypes.within(record).stream().anyMatch(of -> of.getKind() == TypeKind.WILDCARD)) {
      Site site = step.annotations().site(Outputs.class);
      problems.add(site, Fault.OUTPUTS_NOT_RECORD, step.name(), JavaTypes.simple(record));
      return;
    }
    if (step.kind() != Kind.USE) {
      noRenaming(record, step.result().site());
    }
    for (DeclaredStep.Part part : step.parts()) {
      nameable.check(part.value().name(), part.value().type(), part.value().site());
    }
  }

  private boolean combinesTwo(DeclaredStep step) {
    TypeMirror result = step.result().type();
    List<TypeMirror> operands =
        step.parameters().stream()
            .filter(parameter -> parameter.supply() == Supply.ARGUMENT)
            .map(Parameter::type)
            .toList();
    return operands.size() == 2 && operands.stream().allMatch(type -> rules.fits(result, type));
  }

  private void parameter(DeclaredStep step, Parameter parameter) {
    Annotations annotations = parameter.annotations();
    nameable.check(parameter.name(), parameter.type(), parameter.site());
    resolved(parameter.name(), annotations, parameter.site());
    boolean supplied = parameter.supply() != Supply.ARGUMENT;
    if (supplied && (step.kind() == Kind.USE || step.kind() == Kind.RESOURCE)) {
      String type = JavaTypes.simple(parameter.type());
      problems.add(parameter.site(), Fault.TASK_ONLY_PARAMETER, type, step.name(), step.kind());
    }
    if (supplied || step.kind() == Kind.REDUCE) {
      stray(annotations, Each.class, "a parameter that names its source");
      stray(annotations, From.class, "a parameter that names its source");
      stray(annotations, Previous.class, "a parameter that names its source");
    } else if (step.kind() == Kind.RESOURCE) {
      stray(annotations, Each.class, "a parameter of a @Task or @Use method");
      stray(annotations, Previous.class, "a parameter of a @Task or @Use method");
    } else if (annotations.has(Each.class) && annotations.has(Previous.class)) {
      problems.add(
          parameter.site(), Fault.CONFLICTING_ANNOTATIONS, parameter.name(), "@Each", "@Previous");
    } else if (annotations.has(From.class)) {
      oneSource(parameter, Each.class, "\"%s\"");
      oneSource(parameter, Previous.class, "value = \"%s\", ...");
    }
  }

  private void oneSource(Parameter parameter, Class<? extends Annotation> other, String example) {
    String source = parameter.annotations().text(other, "value");
    if (!source.isEmpty()) {
      problems.add(
          parameter.site(),
          Fault.TWO_SOURCES,
          parameter.name(),
          other.getSimpleName(),
          example.formatted(source));
    }
  }

  private void stray(Annotations annotations, Class<? extends Annotation> annotation, String home) {
    if (annotations.has(annotation)) {
      problems.add(
          annotations.site(annotation), Fault.STRAY_ANNOTATION, annotation.getSimpleName(), home);
    }
  }
}
