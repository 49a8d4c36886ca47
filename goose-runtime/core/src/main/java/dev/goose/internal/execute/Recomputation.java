package dev.goose.internal.execute;

import dev.goose.annotations.Scratch;
import dev.goose.annotations.TaskContext;
import dev.goose.flow.Arguments;
import dev.goose.flow.Body;
import dev.goose.internal.code.TaskCode;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Step;
import dev.goose.internal.store.HeapValue;
import dev.goose.internal.store.Origin;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Immutables;
import dev.goose.internal.value.PrivateAccess;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call that can be made again in place of reading its value back. Immutable. */
final class Recomputation implements Origin {
  /** The most calls that are made again for one value. */
  private static final int MOST_CALLS = 8;

  private final RunContext run;
  private final Step step;

  /** Each is a value that never changes, or the recomputation of a large one. */
  private final @Nullable Object[] arguments;

  private final double seconds;
  private final int calls;

  private Recomputation(
      RunContext run, Step step, @Nullable Object[] arguments, double seconds, int calls) {
    this.run = run;
    this.step = step;
    this.arguments = arguments;
    this.seconds = seconds;
    this.calls = calls;
  }

  /** Returns null if a call's arguments would have to be kept, or could change. */
  static @Nullable Recomputation of(RunContext run, Attempt in, Object[] handles, double seconds) {
    @Nullable Object[] arguments = new Object[in.size()];
    double allSeconds = seconds;
    int calls = 1;
    for (int i = 0; i < arguments.length; i++) {
      if (handles[i] instanceof HeapValue large) {
        if (!(large.origin() instanceof Recomputation earlier)) {
          return null;
        }
        arguments[i] = earlier;
        allSeconds += earlier.seconds;
        calls += earlier.calls;
      } else if (Immutables.includes(in.get(i))) {
        arguments[i] = in.get(i);
      } else {
        return null;
      }
    }
    return calls > MOST_CALLS
        ? null
        : new Recomputation(run, in.step, arguments, allSeconds, calls);
  }

  @Override
  public boolean isDeterministic() {
    Body body = body();
    TaskCode code = TaskCode.of(body, step.name());
    return run.isDeterministic(code)
        && (code.method() != null || capturesOnlyImmutables(TaskCode.unwrap(body)))
        && Arrays.stream(arguments)
            .allMatch(
                each -> !(each instanceof Recomputation earlier) || earlier.isDeterministic());
  }

  @Override
  public @Nullable Reload prepare(double secondsByFile, Spills spills) {
    return seconds < secondsByFile && isDeterministic() ? this::compute : null;
  }

  private Object compute() throws IOException {
    @Nullable Object[] values = arguments.clone();
    for (int i = 0; i < values.length; i++) {
      values[i] = values[i] instanceof Recomputation earlier ? earlier.compute() : values[i];
    }
    try {
      return Objects.requireNonNull(body().run(new Given(Arrays.asList(values))));
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IOException("computing it again failed", e);
    }
  }

  private Body body() {
    return ((Operation.Call) step.operation()).body();
  }

  private static boolean capturesOnlyImmutables(Object lambda) {
    return ClassShape.of(lambda).fields().stream()
        .allMatch(field -> Immutables.includes(PrivateAccess.read(field, lambda)));
  }

  /** Code that is proven deterministic asks for nothing but its arguments. */
  private record Given(List<@Nullable Object> values) implements Arguments {
    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"}) // As declared.
    public <T> T get(int position) {
      return (T) values.get(position);
    }

    @Override
    public int size() {
      return values.size();
    }

    @Override
    public TaskContext context() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Scratch scratch() {
      throw new UnsupportedOperationException();
    }
  }
}
