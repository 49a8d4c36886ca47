package dev.goose.processor.model;

import dev.goose.annotations.Reduce;
import dev.goose.annotations.Resource;
import dev.goose.annotations.Task;
import dev.goose.annotations.Use;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeMirror;

/**
 * An annotated method of a pipeline.
 *
 * @param dependencies what it names: in its parameters, in order, and then in its annotations
 * @param parts the components of its result, if they are outputs of their own
 */
public record DeclaredStep(
    Kind kind,
    ExecutableElement method,
    Annotations annotations,
    TaskOptions options,
    List<Parameter> parameters,
    List<Dependency> dependencies,
    DeclaredValue result,
    List<Part> parts) {

  /** What a method is. Where it has several annotations, the first of these counts. */
  public enum Kind {
    USE(Use.class),
    RESOURCE(Resource.class),
    REDUCE(Reduce.class),
    TASK(Task.class);

    private final Class<? extends Annotation> annotation;

    Kind(Class<? extends Annotation> annotation) {
      this.annotation = annotation;
    }

    /** Returns the kind of step that a method with these annotations is, if any. */
    public static Optional<Kind> of(Annotations annotations) {
      for (Kind kind : values()) {
        if (annotations.has(kind.annotation)) {
          return Optional.of(kind);
        }
      }
      return Optional.empty();
    }

    public Class<? extends Annotation> annotation() {
      return annotation;
    }

    @Override
    public String toString() {
      return "@" + annotation.getSimpleName();
    }
  }

  /** A parameter of the method. */
  public record Parameter(
      String name, TypeMirror type, Supply supply, Annotations annotations, Site site) {
    /** What is passed for a parameter. */
    public enum Supply {
      ARGUMENT,
      CONTEXT,
      SCRATCH
    }
  }

  /**
   * A name that the method must have resolved before it can run.
   *
   * @param name what the method calls it
   * @param source what the pipeline calls it; for {@link Mode#PREVIOUS}, what the first key gets
   * @param type the type in which the method takes it
   * @param carried for {@link Mode#PREVIOUS}, the mapped value, which need not come earlier
   * @param along the axis to fold or to follow, or an empty string
   */
  public record Dependency(
      String name,
      String source,
      Mode mode,
      TypeMirror type,
      Site site,
      String carried,
      String along) {
    Dependency(String name, String source, Mode mode, TypeMirror type, Site site) {
      this(name, source, mode, type, site, "", "");
    }

    /** How much of its source a method asks for. */
    public enum Mode {
      WHOLE,
      EACH,
      PREVIOUS,
      FOLD,
      AFTER,
      WHEN,
      UNLESS;

      /** Returns whether the method is given a value. */
      public boolean isArgument() {
        return this != AFTER && !isCondition();
      }

      public boolean isCondition() {
        return this == WHEN || this == UNLESS;
      }
    }

    /** Returns whether it makes its step a mapped one. */
    public boolean maps() {
      return mode == Mode.EACH || (mode == Mode.FOLD && !along.isEmpty());
    }
  }

  /** What makes a sub-pipeline a loop. A part that is left out is empty, or 0. */
  public record Loop(String feeds, String until, int limit) {}

  /**
   * A component of the result.
   *
   * @param from the output of the sub-pipeline that it takes, if the step has one
   */
  public record Part(DeclaredValue value, String from) {}

  public String name() {
    return result.name();
  }

  /** Returns whether the step may run over the product of unrelated axes. */
  public boolean cross() {
    return annotations.get(kind.annotation(), "cross", Boolean.class, false);
  }

  /** Returns the output of its sub-pipeline that the step takes whole, or an empty string. */
  public String output() {
    return annotations.text(Use.class, "output");
  }

  /** Returns the step's loop, if it gives any part of one. */
  public Optional<Loop> loop() {
    Loop loop =
        new Loop(
            annotations.text(Use.class, "feeds"),
            annotations.text(Use.class, "until"),
            annotations.get(Use.class, "limit", Integer.class, 0));
    return loop.equals(new Loop("", "", 0)) ? Optional.empty() : Optional.of(loop);
  }

  /** Returns whether it provides a value that could be a condition, here or in another pipeline. */
  public boolean providesBoolean() {
    return values().stream().anyMatch(DeclaredValue::isBoolean);
  }

  /** Returns whether any parameter is supplied in a given way. */
  public boolean takes(Parameter.Supply supply) {
    for (Parameter parameter : parameters) {
      if (parameter.supply() == supply) {
        return true;
      }
    }
    return false;
  }

  /** Returns the result, and then its parts. */
  public List<DeclaredValue> values() {
    List<DeclaredValue> values = new ArrayList<>();
    values.add(result);
    for (Part part : parts) {
      values.add(part.value());
    }
    return values;
  }
}
