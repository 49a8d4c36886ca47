package dev.goose.cli;

import dev.goose.internal.graph.format.Quantities;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags. */
final class Converters {
  private Converters() {}

  /** Lets picocli name the flag beside whatever is wrong with its value. */
  private abstract static class Checked<T> implements ITypeConverter<T> {
    @Override
    public final T convert(String text) {
      try {
        return parse(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }

    abstract T parse(String text);
  }

  /** A duration, in seconds. */
  static final class Seconds extends Checked<Double> {
    @Override
    Double parse(String text) {
      return text.equals("0") ? 0 : Quantities.parseDuration(text).toNanos() / 1e9;
    }
  }

  /** A size for each second, in bytes. */
  static final class Bandwidth extends Checked<Double> {
    @Override
    Double parse(String text) {
      if (text.equalsIgnoreCase("shared")) {
        return Double.POSITIVE_INFINITY;
      } else if (text.matches(".*[kKMGT]i?b(/s)?")) {
        throw new IllegalArgumentException(
            "'" + text + "' looks like bits; give bytes, as in 125MB/s");
      }
      return (double) Quantities.parseBytes(text.replaceFirst("(?i)/s$", ""));
    }
  }

  /**
   * A kind of worker.
   *
   * @param count how many there are, or 0 if the flag does not say
   */
  record Kind(WorkerSpec spec, int count) {
    Cluster.Pool pool(int fallback) {
      return new Cluster.Pool(spec, count == 0 ? fallback : count);
    }
  }

  /** {@code name=gpu,count=2,cores=8,memory=32GB,gpus=1,labels=cuda+ssd,speed=1.5,price=2.4}. */
  static final class Worker extends Checked<Kind> {
    private static final List<String> KEYS =
        List.of("name", "count", "cores", "memory", "gpus", "labels", "speed", "price");

    @Override
    Kind parse(String text) {
      Map<String, String> given = new HashMap<>();
      for (String pair : text.split(",", -1)) {
        String[] parts = pair.split("=", 2);
        if (parts.length < 2 || !KEYS.contains(parts[0].strip())) {
          throw new IllegalArgumentException(
              "'" + pair + "' is not KEY=VALUE with a key of " + KEYS);
        } else if (given.put(parts[0].strip(), parts[1].strip()) != null) {
          throw new IllegalArgumentException("'" + parts[0] + "' is given twice");
        }
      }
      String memory = given.get("memory");
      WorkerSpec spec =
          new WorkerSpec(
              given.getOrDefault("name", "worker"),
              whole(given, "cores", 1, 1),
              memory == null ? Long.MAX_VALUE : Quantities.parseBytes(memory),
              whole(given, "gpus", 0, 0),
              Pattern.compile("\\+")
                  .splitAsStream(given.getOrDefault("labels", ""))
                  .filter(label -> !label.isEmpty())
                  .toList(),
              number(given, "speed", 1),
              number(given, "price", 1),
              false);
      return new Kind(spec, given.containsKey("count") ? whole(given, "count", 1, 1) : 0);
    }

    private static int whole(Map<String, String> given, String key, int fallback, int least) {
      double number = number(given, key, fallback);
      if (number != (int) number || number < least) {
        throw new IllegalArgumentException(
            key + " must be a whole number from " + least + ", but is " + given.get(key));
      }
      return (int) number;
    }

    private static double number(Map<String, String> given, String key, double fallback) {
      String text = Objects.requireNonNullElse(given.get(key), Double.toString(fallback));
      if (!text.matches("-?\\d*\\.?\\d+")) {
        throw new IllegalArgumentException(key + " must be a number, but is '" + text + "'");
      }
      return Double.parseDouble(text);
    }
  }

  /**
   * The width of a fan-out.
   *
   * @param axis its name, or empty for every axis
   */
  record Width(String axis, int keys) {}

  /** {@code symbols=500}, or {@code 500}. */
  static final class AxisWidth extends Checked<Width> {
    @Override
    Width parse(String text) {
      int equals = text.lastIndexOf('=');
      String keys = text.substring(equals + 1);
      if (!keys.matches("[1-9]\\d{0,8}")) {
        throw new IllegalArgumentException(
            "'" + text + "' is not a width of at least 1, such as 500 or symbols=500");
      }
      return new Width(text.substring(0, Math.max(0, equals)), Integer.parseInt(keys));
    }
  }
}
