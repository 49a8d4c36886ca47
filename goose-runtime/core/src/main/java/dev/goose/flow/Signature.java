package dev.goose.flow;

import dev.goose.internal.flow.Parameter;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.internal.flow.Value;
import java.util.ArrayList;
import java.util.List;

/** The parameters of a task being declared, and the axes that they map it over. */
final class Signature {
  private final String task;
  private final List<Parameter> parameters = new ArrayList<>(2);
  private final List<Value> axes = new ArrayList<>(0);
  private int arguments;
  private int mostAxesOfOneParameter;
  private boolean cross;

  Signature(String task) {
    this.task = task;
  }

  void add(Value source, Mode mode) {
    check(source, mode);
    // What is only waited for goes last, so that it takes no argument's position.
    int position = mode == Mode.AFTER ? parameters.size() : arguments++;
    parameters.add(position, new Parameter(source, mode));
    if (mode == Mode.PAIRED) {
      mapOver(source.axes());
    } else if (mode == Mode.ELEMENT || mode == Mode.MAP_VALUE) {
      mapOver(List.of(source));
    }
  }

  void view(List<String> view) {
    if (arguments == 0) {
      throw misuse("must take a value before viewing it");
    }
    Parameter latest = parameters.get(arguments - 1);
    parameters.set(arguments - 1, new Parameter(latest.source(), latest.mode(), view));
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

  List<Parameter> parameters() {
    if (arguments > 1 && has(Mode.REDUCED)) {
      throw misuse("reduces, so it can take nothing else");
    }
    return List.copyOf(parameters);
  }

  List<Value> axes() {
    if (!cross && axes.size() > mostAxesOfOneParameter) {
      throw misuse("maps over the unrelated axes " + axes + "; call cross() to run their product");
    }
    return List.copyOf(axes);
  }

  IllegalArgumentException misuse(String fault) {
    return new IllegalArgumentException("Task '" + task + "' " + fault);
  }

  private void mapOver(List<Value> more) {
    mostAxesOfOneParameter = Math.max(mostAxesOfOneParameter, more.size());
    for (Value axis : more) {
      if (!axes.contains(axis)) {
        axes.add(axis);
      }
    }
  }

  private void check(Value source, Mode mode) {
    boolean mapped = !source.axes().isEmpty();
    if (source.kind() == Value.Kind.EFFECT && mode != Mode.AFTER) {
      throw misuse("cannot read '" + source + "', which returns nothing; order them with after()");
    } else if (source.kind() == Value.Kind.RESOURCE && mode != Mode.WHOLE) {
      throw misuse("can take the resource '" + source + "' only with reads()");
    } else if (!mapped && (mode == Mode.OUTCOMES || mode == Mode.REDUCED)) {
      throw misuse("needs '" + source + "' to be mapped, but it runs once");
    } else if (mapped && mode == Mode.MAP_VALUE) {
      throw misuse("must pair with the mapped task '" + source + "' through each()");
    }
  }
}
