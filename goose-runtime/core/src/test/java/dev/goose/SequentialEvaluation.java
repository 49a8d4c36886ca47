package dev.goose;

import dev.goose.RandomPipeline.Def;
import dev.goose.RandomPipeline.Kind;
import dev.goose.RandomPipeline.Param;
import dev.goose.annotations.DataFile;
import dev.goose.annotations.Outcome;
import dev.goose.internal.flow.Parameter.Mode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The meaning of a random pipeline: every task for every key, in order, with plain recursion. */
final class SequentialEvaluation {
  static final Object FAILED = new Object();

  /** The calls that are made, as task and keys. */
  final Set<List<Object>> calls = new HashSet<>();

  final Set<List<Object>> failures = new HashSet<>();

  /** The tasks that read a failure where there is no key to give it to. */
  final Set<String> keyless = new HashSet<>();

  boolean metEmptyAxis;

  private final Frame top;

  SequentialEvaluation(RandomPipeline pipeline, Object a, Object b) {
    top = new Frame(pipeline, "", List.of(), a, b);
  }

  Object valueOf(Def def) {
    return top.gather(def, false);
  }

  /** Returns the paths of the tasks that an output needs, and the names of the inputs. */
  static Set<String> needs(RandomPipeline pipeline, Def def) {
    Set<String> needed = new HashSet<>(Set.of(def.name()));
    for (Def reader : reversed(pipeline.defs())) {
      if (needed.contains(reader.name())) {
        needed.addAll(reader.axes());
        Set<String> inner =
            reader.kind() == Kind.USE ? needs(reader.sub(), reader.subOutput()) : null;
        for (int i = 0; i < reader.params().size(); i++) {
          if (inner == null || inner.contains(RandomPipeline.INPUTS.get(i))) {
            needed.add(reader.params().get(i).source().name());
          }
        }
        if (inner != null) {
          inner.forEach(path -> needed.add(reader.name() + "/" + path));
        }
      }
    }
    return needed;
  }

  /** The code of every task: a hash that depends on the order of everything that it is given. */
  static Object compute(Def def, List<Object> keys, List<Object> arguments) {
    int hash = ((def.name() + keys + render(arguments)).hashCode() * 0x9E3779B1) >>> 4;
    if (def.failures() > 0 && hash % def.failures() == 0) {
      return FAILED;
    }
    List<String> some =
        IntStream.range(0, hash % 11 == 0 ? 0 : 1 + hash % 4)
            .mapToObj(i -> "k" + (hash + 7 * i) % 10)
            .toList();
    Map<String, String> map = new LinkedHashMap<>();
    some.forEach(key -> map.put(key, key + hash));
    return switch (def.kind()) {
      case NULL, EFFECT -> null;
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
    } else if (value instanceof Map<?, ?> map) {
      return map.keySet() + "=" + render(map.values());
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(SequentialEvaluation::render).toList().toString();
    }
    return String.valueOf(value);
  }

  private static <T> List<T> reversed(List<T> items) {
    return IntStream.range(0, items.size()).mapToObj(i -> items.get(items.size() - 1 - i)).toList();
  }

  /** One use of a pipeline, for one outer key. */
  private final class Frame {
    private final RandomPipeline pipeline;
    private final String prefix;
    private final List<Object> outerKeys;
    private final Map<List<Object>, Object> values = new HashMap<>();

    Frame(RandomPipeline pipeline, String prefix, List<Object> outerKeys, Object a, Object b) {
      this.pipeline = pipeline;
      this.prefix = prefix;
      this.outerKeys = outerKeys;
      values.put(List.of("a", List.of()), a);
      values.put(List.of("b", List.of()), b);
      for (Def def : pipeline.outputs()) {
        over(
            def.axes(),
            Map.of(),
            at -> values.put(List.of(def.name(), keys(def, at)), evaluate(def, at)));
      }
    }

    private Object evaluate(Def def, Map<String, Object> at) {
      if (def.kind() == Kind.REDUCE) {
        return reduce(def, def.params().get(0).source());
      }
      List<Object> keys = new ArrayList<>(outerKeys);
      keys.addAll(keys(def, at));
      List<Object> arguments = new ArrayList<>();
      for (Param param : def.params()) {
        Object argument = read(param, def, at);
        arguments.add(argument);
        if (argument == FAILED && outerKeys.isEmpty() && param.mode() != Mode.PAIRED) {
          keyless.add(prefix + def.name());
        }
      }
      if (def.kind() == Kind.USE) {
        return new Frame(
                def.sub(), prefix + def.name() + "/", keys, arguments.get(0), arguments.get(1))
            .gather(def.subOutput(), false);
      } else if (arguments.contains(FAILED)) {
        return FAILED;
      } else if (def.kind() == Kind.PART) {
        return ((List<?>) arguments.get(0)).get(def.name().endsWith("0") ? 0 : 1);
      }
      long taken = def.params().stream().filter(param -> param.mode() != Mode.AFTER).count();
      Object result = compute(def, keys, arguments.subList(0, (int) taken));
      calls.add(List.of(prefix + def.name(), keys));
      if (result == FAILED) {
        failures.add(List.of(prefix + def.name(), keys));
      }
      return result;
    }

    private Object reduce(Def def, Def source) {
      List<Object> leaves = new ArrayList<>();
      Object keys = over(source.axes(), Map.of(), at -> leaves.add(valueAt(source, at)));
      if (keys != FAILED && leaves.isEmpty()) {
        failures.add(List.of(prefix + def.name(), outerKeys));
      }
      return leaves.isEmpty() || leaves.contains(FAILED)
          ? FAILED
          : String.join("+", leaves.toArray(String[]::new));
    }

    private Object read(Param param, Def reader, Map<String, Object> at) {
      Def source = param.source();
      return switch (param.mode()) {
        case PAIRED -> valueAt(source, at);
        case ELEMENT -> at.get(source.name());
        case MAP_VALUE -> ((Map<?, ?>) valueAt(source, at)).get(at.get(source.name()));
        case AFTER ->
            reader.axes().containsAll(source.axes()) ? valueAt(source, at) : gather(source, false);
        default -> gather(source, param.mode() == Mode.OUTCOMES);
      };
    }

    Object gather(Def def, boolean outcomes) {
      return over(
          def.axes(),
          Map.of(),
          at -> {
            Object value = valueAt(def, at);
            return !outcomes ? value : value == FAILED ? "failed" : "ok " + render(value);
          });
    }

    /** Returns nested maps of a function of each combination of keys, or a failure among them. */
    private Object over(
        List<String> axes, Map<String, Object> at, Function<Map<String, Object>, Object> leaf) {
      if (axes.isEmpty()) {
        return leaf.apply(at);
      } else if (axes.stream().anyMatch(axis -> valueAt(pipeline.def(axis), at) == FAILED)) {
        return FAILED;
      }
      Object collection = valueAt(pipeline.def(axes.get(0)), at);
      Map<Object, Object> map = new LinkedHashMap<>();
      for (Object key : collection instanceof Map<?, ?> m ? m.keySet() : (List<?>) collection) {
        Map<String, Object> inner = new HashMap<>(at);
        inner.put(axes.get(0), key);
        map.put(key, over(axes.subList(1, axes.size()), inner, leaf));
      }
      metEmptyAxis |= map.isEmpty();
      return map.containsValue(FAILED) ? FAILED : map;
    }

    private Object valueAt(Def def, Map<String, Object> at) {
      return values.get(List.of(def.name(), keys(def, at)));
    }

    private List<Object> keys(Def def, Map<String, Object> at) {
      return def.axes().stream().map(at::get).toList();
    }
  }
}
