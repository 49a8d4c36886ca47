package dev.goose.flow;

import dev.goose.internal.flow.Declaration;
import dev.goose.internal.flow.Value;
import dev.goose.internal.value.LocalOnly;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A checked, immutable pipeline that still lacks its inputs. The processor generates one for each
 * {@code @Pipeline}; this makes one by hand:
 *
 * <pre>{@code
 * var builder = Blueprint.builder("Words");
 * Output<Object, String> text = builder.input("text");
 * var words = builder.task("words").returns(text, t -> Set.copyOf(List.of(t.split(" "))));
 * Output<Object, Map<String, Integer>> lengths =
 *     builder.task("length").each(words).returns(in -> in.<String>get(0).length());
 * goose.run(builder.build().bind("a few words"), lengths);
 * }</pre>
 *
 * @param <P> the pipeline, which keeps its outputs apart from those of others
 */
public final class Blueprint<P> {
  private final String name;
  private final Scope scope;
  private final List<Value> inputs;
  private final List<Declaration> declarations;

  @LocalOnly private final transient Map<Object, Object> derived = new ConcurrentHashMap<>();

  private Blueprint(Builder<P> builder) {
    name = builder.name;
    scope = builder.scope;
    inputs = List.copyOf(builder.inputs);
    declarations = Collections.unmodifiableList(builder.declarations);
  }

  /** Starts a pipeline. History keeps each task's costs under {@code name.task}. */
  public static <P> Builder<P> builder(String name) {
    return new Builder<>(name);
  }

  /** Returns a flow with a value for each input, in the order in which they were declared. */
  public Flow<P> bind(@Nullable Object... values) {
    if (values.length != inputs.size()) {
      throw new IllegalArgumentException(
          "%s has the inputs %s, but was given %s values".formatted(name, inputs, values.length));
    }
    return new Flow<>(this, Collections.unmodifiableList(Arrays.asList(values.clone())), Map.of());
  }

  /** Returns the pipeline's name. */
  public String name() {
    return name;
  }

  /**
   * Returns the inputs, in order.
   *
   * @hidden
   */
  public List<Value> inputs() {
    return inputs;
  }

  /**
   * Returns every value, in order.
   *
   * @hidden
   */
  public List<Value> values() {
    return Collections.unmodifiableList(scope.values());
  }

  /**
   * Returns the statements, each after those that it reads.
   *
   * @hidden
   */
  public List<Declaration> declarations() {
    return declarations;
  }

  /**
   * Returns the value that an output names, refusing one that this pipeline lacks.
   *
   * @hidden
   */
  public Value find(Output<?, ?> output) {
    Value value = scope.find(output);
    if (value.kind() == Value.Kind.RESOURCE) {
      throw new IllegalArgumentException(
          "'" + value + "' is a resource, which only tasks can read");
    }
    return value;
  }

  /**
   * Returns what a runtime has worked out from this pipeline, which lives as long as it does.
   *
   * @hidden
   */
  public <T> T derived(Object key, Class<T> type, Supplier<T> derive) {
    return type.cast(derived.computeIfAbsent(List.of(type, key), unused -> derive.get()));
  }

  @Override
  public String toString() {
    return name;
  }

  /** Declares a pipeline. A value is declared before it is read, except as the key before. */
  public static final class Builder<P> {
    private final String name;
    private final Scope scope;
    private final List<Value> inputs = new ArrayList<>();
    private final List<Declaration> declarations = new ArrayList<>();
    private final List<Consumer<Scope>> lastChecks = new ArrayList<>();
    private boolean built;

    private Builder(String name) {
      this.name = name;
      scope = new Scope(name);
    }

    /** Declares the next input. */
    public <T> Output<P, T> input(String name) {
      Value value = scope().declare(name, Value.Kind.INPUT, List.of());
      inputs.add(value);
      add(new Declaration.Input(value));
      return Output.of(value);
    }

    /** Declares something that each worker makes once from inputs, and closes at the end. */
    public <T> Output<P, T> resource(String name, Body body, String... inputs) {
      List<Value> sources = new ArrayList<>();
      for (String input : inputs) {
        Value source = scope().find(input);
        if (source.kind() != Value.Kind.INPUT) {
          throw new IllegalArgumentException(
              "Resource '%s' reads '%s', but can be made only from inputs".formatted(name, input));
        }
        sources.add(source);
      }
      Value value = scope().declare(name, Value.Kind.RESOURCE, List.of());
      add(new Declaration.Resource(value, List.copyOf(sources), body));
      return Output.of(value);
    }

    /** Starts a task. Tasks that do the same work should share a name, and so their history. */
    public TaskBuilder<P> task(String name) {
      return new TaskBuilder<>(this, name);
    }

    /** Returns the pipeline, after which this builder takes no more. */
    public Blueprint<P> build() {
      lastChecks.forEach(check -> check.accept(scope));
      built = true;
      return new Blueprint<>(this);
    }

    Scope scope() {
      if (built) {
        throw new IllegalStateException(name + " is already built");
      }
      return scope;
    }

    /** Puts off a check of a name that may be declared later. */
    void whenBuilt(Consumer<Scope> check) {
      lastChecks.add(check);
    }

    void add(Declaration declaration) {
      declarations.add(declaration);
    }
  }
}
