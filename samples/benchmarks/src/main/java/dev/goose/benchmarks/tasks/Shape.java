package dev.goose.benchmarks.tasks;

import java.util.ArrayList;
import java.util.List;

/** A graph of additions, written once for every framework. */
public enum Shape {
  CHAIN {
    @Override
    public <T> T build(Framework<T> framework, int tasks) {
      T last = framework.source();
      for (int i = 1; i < tasks; i++) {
        last = framework.increment(last);
      }
      return last;
    }
  },
  FAN_IN {
    @Override
    public <T> T build(Framework<T> framework, int tasks) {
      return framework.sum(sources(framework, tasks - 1));
    }
  },
  TREE {
    @Override
    public <T> T build(Framework<T> framework, int tasks) {
      List<T> nodes = sources(framework, tasks / 2);
      for (int i = 0; i + 1 < nodes.size(); i += 2) {
        nodes.add(framework.add(nodes.get(i), nodes.get(i + 1)));
      }
      return nodes.get(nodes.size() - 1);
    }
  };

  /** How one framework makes a task, of type {@code T}, whose value is an integer. */
  public interface Framework<T> {
    T source();

    T increment(T value);

    T add(T left, T right);

    T sum(List<T> values);
  }

  /** Returns the last of about this many tasks. */
  public abstract <T> T build(Framework<T> framework, int tasks);

  private static <T> List<T> sources(Framework<T> framework, int count) {
    List<T> sources = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      sources.add(framework.source());
    }
    return sources;
  }
}
