package dev.goose.flow;

import dev.goose.internal.flow.Parameter;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.internal.flow.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The parameters of a task being declared, and the axes that they map it over. */
final class Signature {
  private final String task;
  private final List<Parameter> parameters = new ArrayList<>(2);
  private int arguments;
  private boolean cross;

  Signature(String task) {
    this.task = task;
  }

  void add(Parameter parameter) {
    check(parameter.source(), parameter.mode());
    // What the code is not given goes last, so that it takes no argument's position.
    parameters.add(parameter.mode().isArgument() ? arguments++ : parameters.size(), parameter);
  }

  void view(List<String> view) {
    Parameter it = latest("viewing()");
    replaceLatest(
        new Parameter(it.source(), it.mode(), view, it.along(), it.optional(), it.carried()));
  }

  void optional() {
    Parameter it = latest("optional()");
    if (it.source().kind() == Value.Kind.RESOURCE
        || Set.of(Mode.ELEMENT, Mode.MAP_VALUE, Mode.REDUCED).contains(it.mode())) {
      throw misuse(
          "cannot take '"
              + it.source()
              + "' as an Optional, since it is a resource, a collection to map over, or folded");
    }
    replaceLatest(new Parameter(it.source(), it.mode(), it.view(), it.along(), true, it.carried()));
  }

  void along(List<Value> axes) {
    Parameter it = latest("along()");
    boolean collects = Set.of(Mode.WHOLE, Mode.OUTCOMES, Mode.REDUCED).contains(it.mode());
    if (axes.isEmpty()
        || (collects
            ? !it.source().axes().containsAll(axes)
            : it.mode() != Mode.PREVIOUS || axes.size() > 1)) {
      throw misuse(
          "cannot take '%s' along %s. along() names some axes of what is gathered or folded, or one for previous()"
              .formatted(it.source(), axes));
    }
    replaceLatest(
        new Parameter(it.source(), it.mode(), it.view(), axes, it.optional(), it.carried()));
  }

  void cross() {
    cross = true;
  }

  boolean has(Mode mode) {
    for (Parameter parameter : parameters) {
      if (parameter.mode() == mode) {
        return true;
      }
    }
    return false;
  }

  int arguments() {
    return arguments;
  }

  List<Parameter> parameters() {
    if (arguments > 1 && has(Mode.REDUCED)) {
      throw misuse("reduces, so it can take nothing else");
    }
    return List.copyOf(parameters);
  }

  List<Value> axes() {
    List<Value> axes = new ArrayList<>(0);
    int mostOfOneParameter = 0;
    for (Parameter parameter : parameters) {
      List<Value> more = parameter.mappedAxes();
      mostOfOneParameter = Math.max(mostOfOneParameter, more.size());
      for (Value axis : more) {
        if (!axes.contains(axis)) {
          axes.add(axis);
        }
      }
    }
    if (!cross && axes.size() > mostOfOneParameter) {
      throw misuse("maps over the unrelated axes " + axes + "; call cross() to run their product");
    }
    for (Parameter condition : parameters.subList(arguments, parameters.size())) {
      if (condition.mode().isCondition() && !axes.containsAll(condition.source().axes())) {
        throw misuse(
            "must be mapped over %s, as its condition '%s' is"
                .formatted(condition.source().axes(), condition.source()));
      }
    }
    return List.copyOf(axes);
  }

  /** Checks a parameter that takes the key before, once the value that it names is declared. */
  void checkPrevious(Parameter previous, Value carried) {
    List<Value> axes = carried.axes();
    if (carried.kind() == Value.Kind.EFFECT || axes.isEmpty() || !axes().containsAll(axes)) {
      throw misuse(
          "takes the previous '%s', which must return a value and be mapped over some of the axes %s"
              .formatted(carried, axes()));
    } else if (previous.along().isEmpty() ? axes.size() > 1 : !axes.containsAll(previous.along())) {
      throw misuse(
          "must say with along() which of the axes %s of '%s' to follow".formatted(axes, carried));
    }
    List<Value> others = new ArrayList<>(axes);
    others.remove(previous.along().isEmpty() ? axes.get(0) : previous.along().get(0));
    if (!others.containsAll(previous.source().axes())) {
      throw misuse(
          "starts '%s' from '%s', which may be mapped only over %s"
              .formatted(carried, previous.source(), others));
    }
  }

  IllegalArgumentException misuse(String fault) {
    return new IllegalArgumentException("Task '" + task + "' " + fault);
  }

  private Parameter latest(String method) {
    if (arguments == 0) {
      throw misuse("must take a value before " + method);
    }
    return parameters.get(arguments - 1);
  }

  private void replaceLatest(Parameter parameter) {
    parameters.set(arguments - 1, parameter);
  }

  private void check(Value source, Mode mode) {
    boolean mapped = !source.axes().isEmpty();
    if (source.kind() == Value.Kind.EFFECT && mode != Mode.AFTER) {
      throw misuse("cannot read '" + source + "', which returns nothing; order them with after()");
    } else if (source.kind() == Value.Kind.RESOURCE && mode != Mode.WHOLE) {
      throw misuse("can take the resource '" + source + "' only with reads()");
    } else if (!mapped
        && (mode == Mode.OUTCOMES || mode == Mode.PAIRED_OUTCOME || mode == Mode.REDUCED)) {
      throw misuse("needs '" + source + "' to be mapped, but it runs once");
    } else if (mapped && mode == Mode.MAP_VALUE) {
      throw misuse("must pair with the mapped task '" + source + "' through each()");
    }
  }
}
