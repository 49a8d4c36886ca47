package dev.goose.flow;

import dev.goose.graph.Needs;
import dev.goose.internal.flow.Caching;
import dev.goose.internal.flow.Declaration;
import dev.goose.internal.flow.Parameter;
import dev.goose.internal.flow.Parameter.Mode;
import dev.goose.internal.flow.Policy;
import dev.goose.internal.flow.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares one task: its parameters in order, its options, and last its code. Each option means
 * what it does on {@link dev.goose.annotations.Task}. Misuse is refused at once.
 */
public final class TaskBuilder<P> {
  private final Blueprint.Builder<P> pipeline;
  private final String name;
  private final Signature signature;
  private final List<Accessor> accessors = new ArrayList<>(0);
  private int retries;
  private @Nullable Duration timeout;
  private Needs needs = Needs.DEFAULT;
  private boolean writesFiles;
  private @Nullable Caching caching;

  private record Accessor(String name, Body body) {}

  // Records, so that tasks with the same code are seen to be alike, and share what they can.
  private record Unary<A>(Body.OfOne<? super A, ?> code) implements Body {
    @Override
    public @Nullable Object run(Arguments in) throws Throwable {
      return code.apply(in.get(in.size() - 1));
    }
  }

  private record Binary<A, B>(Body.OfTwo<? super A, ? super B, ?> code) implements Body {
    @Override
    public @Nullable Object run(Arguments in) throws Throwable {
      return code.apply(in.get(in.size() - 2), in.get(in.size() - 1));
    }
  }

  TaskBuilder(Blueprint.Builder<P> pipeline, String name) {
    this.pipeline = pipeline;
    this.name = name;
    signature = new Signature(name);
  }

  /** Takes a value or a resource; a mapped task arrives as a map from key to value. */
  public TaskBuilder<P> reads(Output<P, ?> source) {
    return parameter(source, Mode.WHOLE);
  }

  /** As {@link #reads(Output)}, by name. */
  public TaskBuilder<P> reads(String source) {
    return reads(Output.named(source));
  }

  /** Runs once for each element of a collection, or pairs by key with a mapped task. */
  public TaskBuilder<P> each(Output<P, ?> source) {
    return parameter(source, find(source).axes().isEmpty() ? Mode.ELEMENT : Mode.PAIRED);
  }

  /** As {@link #each(Output)}, by name. */
  public TaskBuilder<P> each(String source) {
    return each(Output.named(source));
  }

  /** Runs once for each value of a plain map. */
  public TaskBuilder<P> eachValue(Output<P, ?> source) {
    return parameter(source, Mode.MAP_VALUE);
  }

  /** As {@link #eachValue(Output)}, by name. */
  public TaskBuilder<P> eachValue(String source) {
    return eachValue(Output.named(source));
  }

  /** Takes a mapped task as a map from key to {@link dev.goose.annotations.Outcome}. */
  public TaskBuilder<P> outcomes(Output<P, ?> source) {
    return parameter(source, Mode.OUTCOMES);
  }

  /** As {@link #outcomes(Output)}, by name. */
  public TaskBuilder<P> outcomes(String source) {
    return outcomes(Output.named(source));
  }

  /** Pairs by key with a mapped task, and takes its {@link dev.goose.annotations.Outcome}. */
  public TaskBuilder<P> eachOutcome(Output<P, ?> source) {
    return parameter(source, Mode.PAIRED_OUTCOME);
  }

  /** As {@link #eachOutcome(Output)}, by name. */
  public TaskBuilder<P> eachOutcome(String source) {
    return eachOutcome(Output.named(source));
  }

  /**
   * Takes a mapped task's value for the key before.
   *
   * @param task its name, since it may be this task or one that is yet to be declared
   * @param first what the first key gets
   */
  public TaskBuilder<P> previous(String task, Output<P, ?> first) {
    Parameter previous =
        new Parameter(find(first), Mode.PREVIOUS, List.of(), List.of(), false, task);
    int position = signature.arguments();
    signature.add(previous);
    pipeline.whenBuilt(
        scope -> signature.checkPrevious(signature.parameters().get(position), scope.find(task)));
    return this;
  }

  /** As {@link #previous(String, Output)}, by name. */
  public TaskBuilder<P> previous(String task, String first) {
    return previous(task, Output.named(first));
  }

  /** Folds a mapped task in key order. The body takes two values, and must be associative. */
  public TaskBuilder<P> reduces(Output<P, ?> source) {
    return parameter(source, Mode.REDUCED);
  }

  /** As {@link #reduces(Output)}, by name. */
  public TaskBuilder<P> reduces(String source) {
    return reduces(Output.named(source));
  }

  /** Waits for a task without taking its value. */
  public TaskBuilder<P> after(Output<P, ?> source) {
    return parameter(source, Mode.AFTER);
  }

  /** As {@link #after(Output)}, by name. */
  public TaskBuilder<P> after(String source) {
    return after(Output.named(source));
  }

  /** Skips the task if a boolean value is false. A mapped one pairs by key. */
  public TaskBuilder<P> when(Output<P, ?> source) {
    return parameter(source, Mode.WHEN);
  }

  /** As {@link #when(Output)}, by name. */
  public TaskBuilder<P> when(String source) {
    return when(Output.named(source));
  }

  /** Skips the task if a boolean value is true. A mapped one pairs by key. */
  public TaskBuilder<P> unless(Output<P, ?> source) {
    return parameter(source, Mode.UNLESS);
  }

  /** As {@link #unless(Output)}, by name. */
  public TaskBuilder<P> unless(String source) {
    return unless(Output.named(source));
  }

  /** Takes the latest argument as an {@code Optional}, which is empty if it was skipped. */
  public TaskBuilder<P> optional() {
    signature.optional();
    return this;
  }

  /**
   * Gathers or folds the latest argument over these axes alone, and pairs by key on its others.
   * After {@link #previous}, it names the one axis to follow.
   */
  public TaskBuilder<P> along(String... axes) {
    signature.along(Stream.of(axes).map(pipeline.scope()::find).toList());
    return this;
  }

  /** As {@link #along(String...)}, for one axis. */
  public TaskBuilder<P> along(Output<P, ?> axis) {
    signature.along(List.of(find(axis)));
    return this;
  }

  /** Promises to read only these columns of the latest argument, so that no others need be kept. */
  public TaskBuilder<P> viewing(String... columns) {
    signature.view(List.of(columns));
    return this;
  }

  /** Runs once for each combination of the keys of unrelated axes. */
  public TaskBuilder<P> cross() {
    signature.cross();
    return this;
  }

  /** Tries this many more times after a failure. */
  public TaskBuilder<P> retries(int retries) {
    if (retries < 0) {
      throw signature.misuse("cannot have " + retries + " retries");
    }
    this.retries = retries;
    return this;
  }

  /** Fails an attempt that takes longer than this. */
  public TaskBuilder<P> timeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero()) {
      throw signature.misuse("needs a timeout above zero, not " + timeout);
    }
    this.timeout = timeout;
    return this;
  }

  /**
   * Occupies this many cores. With 0 it waits rather than computes, as on a slow service, and 64 of
   * its calls run at once unless {@link #maxConcurrent} says otherwise.
   */
  public TaskBuilder<P> cpus(int cpus) {
    return needs(cpus, needs.memory(), needs.gpus(), needs.labels(), needs.maxConcurrent());
  }

  /** Sets aside this many bytes of memory. */
  public TaskBuilder<P> memory(long bytes) {
    return needs(needs.cpus(), bytes, needs.gpus(), needs.labels(), needs.maxConcurrent());
  }

  /** Occupies this many GPUs. */
  public TaskBuilder<P> gpus(int gpus) {
    return needs(needs.cpus(), needs.memory(), gpus, needs.labels(), needs.maxConcurrent());
  }

  /** Runs only on a worker that has these labels. */
  public TaskBuilder<P> requires(String... labels) {
    return needs(
        needs.cpus(), needs.memory(), needs.gpus(), List.of(labels), needs.maxConcurrent());
  }

  /** Runs at most this many calls at once over the whole run. */
  public TaskBuilder<P> maxConcurrent(int calls) {
    return needs(needs.cpus(), needs.memory(), needs.gpus(), needs.labels(), calls);
  }

  /** Lets the body call {@link Arguments#scratch()}, and puts it under the storage budget. */
  public TaskBuilder<P> writesFiles() {
    writesFiles = true;
    return this;
  }

  /** Keeps the result between runs, for each key. */
  public TaskBuilder<P> cache() {
    caching = caching == null ? new Caching(null, "") : caching;
    return this;
  }

  /** Caches the result, and reuses it for no longer than this. */
  public TaskBuilder<P> expires(Duration expiry) {
    if (expiry.isNegative() || expiry.isZero()) {
      throw signature.misuse("needs an expiry above zero, not " + expiry);
    }
    caching = new Caching(expiry, caching == null ? "" : caching.version());
    return this;
  }

  /** Caches the result, and reuses only what was stored under the same version. */
  public TaskBuilder<P> version(String version) {
    caching = new Caching(caching == null ? null : caching.expiry(), version);
    return this;
  }

  /** Makes a component of the result an output; the accessor takes the result as argument 0. */
  public TaskBuilder<P> part(String name, Body accessor) {
    accessors.add(new Accessor(name, accessor));
    return this;
  }

  /** Ends the declaration of a task that returns a value. */
  public <T> Output<P, T> returns(Body body) {
    return declare(accessors.isEmpty() ? Value.Kind.RESULT : Value.Kind.RECORD, body);
  }

  /** Ends the declaration of a task that reads one value, with its types checked. */
  public <A, T> Output<P, T> returns(Output<P, A> a, Body.OfOne<? super A, ? extends T> code) {
    return reads(a).returns(new Unary<>(code));
  }

  /** Ends the declaration of a task that reads two values, with its types checked. */
  public <A, B, T> Output<P, T> returns(
      Output<P, A> a, Output<P, B> b, Body.OfTwo<? super A, ? super B, ? extends T> code) {
    return reads(a).reads(b).returns(new Binary<>(code));
  }

  /** Ends the declaration of a side effect, which is never run again once it has finished. */
  public Output<P, Void> performs(Body body) {
    if (!accessors.isEmpty() || signature.has(Mode.REDUCED)) {
      throw signature.misuse("returns nothing, so it can neither have parts nor reduce");
    }
    return declare(Value.Kind.EFFECT, body);
  }

  /**
   * Makes this a sub-pipeline rather than a task.
   *
   * @param inputs for each parameter so far, the name of the sub-pipeline's input that it binds
   */
  public UseBuilder<P> uses(Blueprint<?> subPipeline, String... inputs) {
    if (!policy().equals(Policy.DEFAULT) || !accessors.isEmpty()) {
      throw signature.misuse("is a sub-pipeline, so options and parts belong on the tasks inside");
    }
    return new UseBuilder<>(pipeline, name, signature, subPipeline, List.of(inputs));
  }

  private TaskBuilder<P> parameter(Output<P, ?> source, Mode mode) {
    signature.add(new Parameter(find(source), mode));
    return this;
  }

  private Value find(Output<P, ?> source) {
    return pipeline.scope().find(source);
  }

  private TaskBuilder<P> needs(int cpus, long memory, int gpus, List<String> labels, int calls) {
    try {
      needs = new Needs(cpus, memory, gpus, labels, calls);
      return this;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("In task '" + name + "', " + e.getMessage(), e);
    }
  }

  private Policy policy() {
    boolean plain =
        retries == 0
            && timeout == null
            && !writesFiles
            && caching == null
            && needs.equals(Needs.DEFAULT);
    return plain ? Policy.DEFAULT : new Policy(retries, timeout, needs, writesFiles, caching);
  }

  private <T> Output<P, T> declare(Value.Kind kind, Body body) {
    if (caching != null && (kind == Value.Kind.EFFECT || signature.has(Mode.REDUCED))) {
      throw signature.misuse("cannot be cached, since it returns nothing or reduces");
    }
    List<Parameter> parameters = signature.parameters();
    List<Value> axes = signature.axes();
    Value value = pipeline.scope().declare(name, kind, axes);
    List<Declaration.Part> parts = new ArrayList<>(accessors.size());
    for (Accessor accessor : accessors) {
      Value part = pipeline.scope().declare(accessor.name(), Value.Kind.RESULT, axes);
      parts.add(new Declaration.Part(part, accessor.body()));
    }
    pipeline.add(new Declaration.Task(value, parameters, policy(), body, List.copyOf(parts)));
    return Output.of(value);
  }
}
