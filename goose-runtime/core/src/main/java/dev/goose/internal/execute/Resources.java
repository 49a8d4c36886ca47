package dev.goose.internal.execute;

import dev.goose.flow.Body;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The resources that a worker has made for a run: one for each method and list of inputs. */
final class Resources {
  /**
   * What stands for a resource, and can travel: the index of the step that describes it, and its
   * inputs.
   */
  record Recipe(int step, List<@Nullable Object> inputs) {}

  private record Key(Body body, List<@Nullable Object> inputs) {}

  /** Spares most calls the hashing of a recipe's inputs, which may be large. */
  private record Use(Recipe recipe, Made made) {
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(Recipe other) {
      return recipe == other;
    }
  }

  private record Open(String name, AutoCloseable resource) {}

  private static final class Made {
    boolean present;
    @Nullable Object value;
  }

  private final Map<Key, Made> made = new ConcurrentHashMap<>();
  private final Map<Step, Use> latest = new ConcurrentHashMap<>();
  private final Deque<Open> open = new ArrayDeque<>();
  private boolean closed;

  /** Returns a resource, making it if no earlier call succeeded in that. */
  @Nullable Object get(Step step, Recipe recipe, Attempt reader) throws Throwable {
    Body body = ((Operation.Describe) step.operation()).body();
    Use use = latest.get(step);
    if (use == null || !use.isOf(recipe)) {
      use =
          new Use(recipe, made.computeIfAbsent(new Key(body, recipe.inputs()), key -> new Made()));
      latest.put(step, use);
    }
    Made entry = use.made();
    synchronized (entry) {
      if (!entry.present) {
        entry.value = body.run(reader.with(recipe.inputs().toArray()));
        entry.present = true;
        if (entry.value instanceof AutoCloseable closeable && !keep(step.name(), closeable)) {
          closeable.close(); // The run ended while it was being made.
        }
      }
      return entry.value;
    }
  }

  /** Closes every resource, last first, and then reports any that failed to. */
  synchronized void close() {
    closed = true;
    IllegalStateException failure = null;
    for (Open next = open.poll(); next != null; next = open.poll()) {
      try {
        next.resource().close();
      } catch (Exception e) {
        if (failure == null) {
          failure =
              new IllegalStateException("Resource '" + next.name() + "' failed to close: " + e, e);
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    made.clear();
    latest.clear();
    if (failure != null) {
      throw failure;
    }
  }

  private synchronized boolean keep(String name, AutoCloseable resource) {
    if (!closed) {
      open.push(new Open(name, resource));
    }
    return !closed;
  }
}
