package dev.goose.processor.model;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Scratch;
import dev.goose.annotations.Task;
import dev.goose.annotations.TaskContext;
import dev.goose.processor.model.Step.Dependency;
import dev.goose.processor.model.Step.Dependency.Mode;
import dev.goose.processor.model.Step.Kind;
import dev.goose.processor.model.Step.Parameter;
import dev.goose.processor.model.Step.Parameter.Supply;
import dev.goose.processor.model.Step.Part;
import dev.goose.processor.model.Value.Origin;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/** Reads a pipeline's signatures, from source or from a class file, without judging them. */
public final class DeclarationReader {
  private final Types types;
  private final Signatures signatures;

  public DeclarationReader(Types types, Signatures signatures) {
    this.types = types;
    this.signatures = signatures;
  }

  public Declaration read(TypeElement pipeline) {
    TypeElement inputs = null;
    List<Step> steps = new ArrayList<>();
    for (Element member : pipeline.getEnclosedElements()) {
      if (member.getKind() == ElementKind.METHOD) {
        Marks marks = new Marks(member);
        Kind.of(marks).ifPresent(kind -> steps.add(step(kind, (ExecutableElement) member, marks)));
      } else if (member instanceof TypeElement type && name(type).equals("Inputs")) {
        inputs = type;
      }
    }
    return new Declaration(pipeline, inputs, inputs == null ? List.of() : inputs(inputs), steps);
  }

  private static List<Value> inputs(TypeElement record) {
    List<Value> inputs = new ArrayList<>();
    for (RecordComponentElement component : record.getRecordComponents()) {
      // javac 17 knows the line of a component's field, but not of the component.
      Element place =
          ElementFilter.fieldsIn(record.getEnclosedElements()).stream()
              .filter(field -> name(field).equals(name(component)))
              .map(Element.class::cast)
              .findFirst()
              .orElse(record);
      inputs.add(new Value(name(component), Origin.INPUT, component.asType(), Site.of(place)));
    }
    return inputs;
  }

  private Step step(Kind kind, ExecutableElement method, Marks marks) {
    List<Parameter> parameters = new ArrayList<>();
    for (VariableElement parameter : method.getParameters()) {
      String name = signatures.parameterName(method, parameters.size());
      TypeMirror type = parameter.asType();
      parameters.add(
          new Parameter(name, type, supply(type), new Marks(parameter), Site.of(parameter)));
    }
    Origin origin = kind == Kind.RESOURCE ? Origin.RESOURCE : Origin.RESULT;
    Value result = new Value(name(method), origin, method.getReturnType(), Site.of(method));
    return new Step(
        kind,
        method,
        marks,
        Options.of(marks),
        parameters,
        dependencies(kind, marks, parameters, result.type()),
        result,
        marks.has(Outputs.class) ? parts(result) : List.of());
  }

  private static Supply supply(TypeMirror type) {
    if (JavaTypes.is(type, TaskContext.class)) {
      return Supply.CONTEXT;
    }
    return JavaTypes.is(type, Scratch.class) ? Supply.SCRATCH : Supply.ARGUMENT;
  }

  private static List<Dependency> dependencies(
      Kind kind, Marks marks, List<Parameter> parameters, TypeMirror result) {
    List<Dependency> dependencies = new ArrayList<>();
    if (kind == Kind.REDUCE) {
      String source = marks.text(Reduce.class, "value");
      dependencies.add(
          new Dependency(source, source, Mode.FOLD, result, marks.site(Reduce.class, "value")));
    } else {
      for (Parameter parameter : parameters) {
        if (parameter.supply() == Supply.ARGUMENT) {
          dependencies.add(dependency(parameter));
        }
      }
    }
    for (String source : new LinkedHashSet<>(marks.texts(Task.class, "after"))) {
      dependencies.add(
          new Dependency(source, source, Mode.AFTER, result, marks.site(Task.class, "after")));
    }
    return dependencies;
  }

  private static Dependency dependency(Parameter parameter) {
    Marks marks = parameter.marks();
    String each = marks.text(Each.class, "value");
    return new Dependency(
        parameter.name(),
        each.isEmpty() ? marks.get(From.class, "value", String.class, parameter.name()) : each,
        marks.has(Each.class) ? Mode.EACH : Mode.WHOLE,
        parameter.type(),
        parameter.site());
  }

  private List<Part> parts(Value result) {
    List<Part> parts = new ArrayList<>();
    for (RecordComponentElement component : JavaTypes.components(result.type())) {
      TypeMirror type = types.asMemberOf((DeclaredType) result.type(), component);
      String name = name(component);
      parts.add(
          new Part(
              new Value(name, Origin.PART, type, result.site()),
              new Marks(component).get(From.class, "value", String.class, name)));
    }
    return parts;
  }

  private static String name(Element element) {
    return element.getSimpleName().toString();
  }
}
