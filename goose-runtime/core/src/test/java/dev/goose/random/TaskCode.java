package dev.goose.random;

import dev.goose.Probe;
import dev.goose.Unseen;
import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import dev.goose.flow.Arguments;
import dev.goose.flow.Body;
import dev.goose.random.RandomPipeline.Behaviour;
import dev.goose.random.RandomPipeline.Def;
import dev.goose.random.RandomPipeline.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The code of every task: a hash that depends on the order of everything that it is given. */
record TaskCode(String name, Kind kind, Behaviour behaviour) {
  /** Stands for the result of a call that throws. */
  static final Object THROWS = new Object();

  static final String FILE = "out.txt";

  /** Hears of each call of a {@link Pure} body in this JVM, and is no part of its cache key. */
  static final Unseen<Consumer<String>> LISTENER = new Unseen<>();

  private static final int SLOW_ONE_IN = 29;

  static TaskCode of(Def def) {
    return new TaskCode(def.name(), def.kind(), def.behaviour());
  }

  static String id(String task, List<Object> keys) {
    return task + " " + keys;
  }

  Object compute(List<Object> keys, List<Object> arguments) {
    int mixed = (name + keys + render(arguments)).hashCode() * 0x9E3779B1;
    int hash = ((mixed ^ (mixed >>> 15)) * 0x85EBCA6B) >>> 4;
    if (behaviour.fails() && hash % 3 == 0) {
      return kind == Kind.FLAG && hash % 4 == 0 ? null : THROWS;
    }
    List<String> some =
        IntStream.range(0, hash % 11 == 0 ? 0 : 1 + hash % 4)
            .mapToObj(i -> "k" + (hash + 7 * i) % 10)
            .toList();
    Map<String, String> map = new LinkedHashMap<>();
    some.forEach(key -> map.put(key, key + hash));
    return switch (kind) {
      case NULL, EFFECT -> null;
      case FLAG -> hash % 5 < (name.equals("done") ? 2 : 3);
      case LIST -> some;
      case MAP -> map;
      case PAIR -> List.of("l" + hash, "r" + hash);
      default -> Integer.toString(hash, 36);
    };
  }

  /** Returns a value as text, in which a file is its content and every failure is alike. */
  static String render(Object value) {
    if (value instanceof DataFile file) {
      try {
        return Files.readString(file.path());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    } else if (value instanceof Outcome<?> outcome) {
      return outcome.succeeded() ? "ok " + render(outcome.value()) : "failed";
    } else if (value instanceof Optional<?> optional) {
      return optional.map(present -> "some " + render(present)).orElse("none");
    } else if (value instanceof Map<?, ?> map) {
      return map.keySet() + "=" + render(map.values());
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(TaskCode::render).toList().toString();
    }
    return String.valueOf(value);
  }

  private Object run(Arguments in) throws IOException {
    DataFile file = kind == Kind.FILE ? in.scratch().create(FILE) : null;
    List<Object> arguments = IntStream.range(0, in.size()).mapToObj(in::<Object>get).toList();
    Object result = compute(in.context().keys(), arguments);
    if (result == THROWS) {
      throw new IOException("broken");
    } else if (file == null) {
      return result;
    }
    Files.writeString(file.path(), (String) result);
    return file;
  }

  /** A body that tells the probe what happens to it, on whichever worker. */
  record Probed(TaskCode code, String qualifiedName, Probe probe, long slowNanos) implements Body {
    @Override
    public Object run(Arguments in) throws Exception {
      int limit = code.behaviour().limit();
      return limit == 0 ? call(in) : probe.within(qualifiedName, limit, () -> call(in));
    }

    private Object call(Arguments in) throws IOException {
      String id = id(in.context().task(), in.context().keys());
      if (code.behaviour().flaky() && in.context().attempt() == 1) {
        code.run(in);
        throw new IOException("flaky");
      }
      probe.log("call " + id);
      if (id.hashCode() % SLOW_ONE_IN == 0) {
        // Long enough for an idle worker to take the calls after it.
        LockSupport.parkNanos(slowNanos);
      }
      Object result = code.run(in);
      if (code.kind() == Kind.EFFECT) {
        probe.log("effect " + id);
      }
      return result;
    }
  }

  /** A body without a probe, whose files would be part of its key. */
  record Pure(TaskCode code) implements Body {
    @Override
    public Object run(Arguments in) throws IOException {
      Consumer<String> listener = LISTENER.get();
      if (listener != null) {
        listener.accept(id(in.context().task(), in.context().keys()));
      }
      return code.run(in);
    }
  }

  /** A body that reads the clock, so that the keys of its readers rest on its values. */
  record Observed(Pure body) implements Body {
    @Override
    public Object run(Arguments in) throws IOException {
      return System.currentTimeMillis() > 0 ? body.run(in) : null;
    }
  }
}
