package dev.goose.processor.model;

import dev.goose.annotations.Each;
import dev.goose.annotations.From;
import dev.goose.annotations.Outputs;
import dev.goose.annotations.Previous;
import dev.goose.annotations.Reduce;
import dev.goose.annotations.Scratch;
import dev.goose.annotations.Task;
import dev.goose.annotations.TaskContext;
import dev.goose.annotations.Use;
import dev.goose.processor.model.DeclaredStep.Dependency;
import dev.goose.processor.model.DeclaredStep.Dependency.Mode;
import dev.goose.processor.model.DeclaredStep.Kind;
import dev.goose.processor.model.DeclaredStep.Parameter;
import dev.goose.processor.model.DeclaredStep.Parameter.Supply;
import dev.goose.processor.model.DeclaredStep.Part;
import dev.goose.processor.model.DeclaredValue.Origin;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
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

  public DeclaredPipeline read(TypeElement pipeline) {
    TypeElement inputs = null;
    List<DeclaredStep> steps = new ArrayList<>();
    for (Element member : pipeline.getEnclosedElements()) {
      if (member.getKind() == ElementKind.METHOD) {
        Annotations annotations = new Annotations(member);
        Kind.of(annotations)
            .ifPresent(kind -> steps.add(step(kind, (ExecutableElement) member, annotations)));
      } else if (member instanceof TypeElement type && name(type).equals("Inputs")) {
        inputs = type;
      }
    }
    steps.sort(Comparator.comparingInt(step -> signatures.position(step.name())));
    return new DeclaredPipeline(
        pipeline, inputs, inputs == null ? List.of() : inputs(inputs), steps);
  }

  private static List<DeclaredValue> inputs(TypeElement record) {
    List<DeclaredValue> inputs = new ArrayList<>();
    for (RecordComponentElement component : record.getRecordComponents()) {
      // javac 17 knows the line of a component's field, but not of the component.
      Element place =
          ElementFilter.fieldsIn(record.getEnclosedElements()).stream()
              .filter(field -> name(field).equals(name(component)))
              .map(Element.class::cast)
              .findFirst()
              .orElse(record);
      inputs.add(
          new DeclaredValue(name(component), Origin.INPUT, component.asType(), Site.of(place)));
    }
    return inputs;
  }

  private DeclaredStep step(Kind kind, ExecutableElement method, Annotations annotations) {
    List<Parameter> parameters = new ArrayList<>();
    for (VariableElement parameter : method.getParameters()) {
      String name = signatures.parameterName(method, parameters.size());
      TypeMirror type = parameter.asType();
      parameters.add(
          new Parameter(name, type, supply(type), new Annotations(parameter), Site.of(parameter)));
    }
    Origin origin = kind == Kind.RESOURCE ? Origin.RESOURCE : Origin.RESULT;
    DeclaredValue result =
        new DeclaredValue(name(method), origin, method.getReturnType(), Site.of(method));
    return new DeclaredStep(
        kind,
        method,
        annotations,
        TaskOptions.of(annotations),
        parameters,
        dependencies(kind, annotations, parameters, result.type()),
        result,
        annotations.has(Outputs.class) ? parts(result) : List.of());
  }

  private static Supply supply(TypeMirror type) {
    if (JavaTypes.is(type, TaskContext.class)) {
      return Supply.CONTEXT;
    }
    return JavaTypes.is(type, Scratch.class) ? Supply.SCRATCH : Supply.ARGUMENT;
  }

  private static List<Dependency> dependencies(
      Kind kind, Annotations annotations, List<Parameter> parameters, TypeMirror result) {
    List<Dependency> dependencies = new ArrayList<>();
    if (kind == Kind.REDUCE) {
      String source = annotations.text(Reduce.class, "value");
      Site site = annotations.site(Reduce.class, "value");
      String along = annotations.text(Reduce.class, "along");
      dependencies.add(new Dependency(source, source, Mode.FOLD, result, site, "", along));
    } else {
      for (Parameter parameter : parameters) {
        if (parameter.supply() == Supply.ARGUMENT) {
          dependencies.add(dependency(parameter));
        }
      }
    }
    for (String source : new LinkedHashSet<>(annotations.texts(Task.class, "after"))) {
      dependencies.add(
          new Dependency(
              source, source, Mode.AFTER, result, annotations.site(Task.class, "after")));
    }
    Class<? extends Annotation> options = kind == Kind.USE ? Use.class : Task.class;
    for (Mode mode : List.of(Mode.WHEN, Mode.UNLESS)) {
      String member = mode.name().toLowerCase(Locale.ROOT);
      String source = annotations.text(options, member);
      if (!source.isEmpty()) {
        dependencies.add(
            new Dependency(source, source, mode, result, annotations.site(options, member)));
      }
    }
    return dependencies;
  }

  private static Dependency dependency(Parameter parameter) {
    Annotations annotations = parameter.annotations();
    if (annotations.has(Previous.class)) {
      return new Dependency(
          parameter.name(),
          annotations.text(Previous.class, "first"),
          Mode.PREVIOUS,
          parameter.type(),
          parameter.site(),
          named(parameter, Previous.class),
          annotations.text(Previous.class, "along"));
    }
    return new Dependency(
        parameter.name(),
        named(parameter, Each.class),
        annotations.has(Each.class) ? Mode.EACH : Mode.WHOLE,
        parameter.type(),
        parameter.site());
  }

  /** Returns the name in an annotation, or else in {@link From}, or else the parameter's own. */
  private static String named(Parameter parameter, Class<? extends Annotation> annotation) {
    String name = parameter.annotations().text(annotation, "value");
    return name.isEmpty()
        ? parameter.annotations().get(From.class, "value", String.class, parameter.name())
        : name;
  }

  private List<Part> parts(DeclaredValue result) {
    List<Part> parts = new ArrayList<>();
    for (RecordComponentElement component : JavaTypes.components(result.type())) {
      TypeMirror type = types.asMemberOf((DeclaredType) result.type(), component);
      String name = name(component);
      parts.add(
          new Part(
              new DeclaredValue(name, Origin.PART, type, result.site()),
              new Annotations(component).get(From.class, "value", String.class, name)));
    }
    return parts;
  }

  private static String name(Element element) {
    return element.getSimpleName().toString();
  }
}
