package dev.goose.optimise.json;

import dev.goose.internal.graph.format.JsonCursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The fields of one JSON object, such as a pass and its options. A field of the wrong type is an
 * error that names its line, and so is one that nothing asks for.
 */
public final class Options {
  /** Ten for each pass of each pipeline. */
  private static final int MOST_VALUES = 100_000;

  private final int line;
  private final Map<String, Placed> fields;
  private final Set<String> asked = new TreeSet<>();

  /** A string, a number, a list of these, options, or the token of any other value. */
  private record Placed(int line, Object value) {}

  private Options(int line, Map<String, Placed> fields) {
    this.line = line;
    this.fields = fields;
  }

  /** Reads the object that a cursor is on. */
  static Options read(JsonCursor in) throws IOException {
    in.object("a file of pipelines");
    return new Reader(in).object();
  }

  /** Reads the value that a cursor is on, as the only field of an object. */
  static Options readField(String name, JsonCursor in) throws IOException {
    return new Options(in.line(), Map.of(name, new Reader(in).placed()));
  }

  /** Returns a field that is a string. */
  public String text(String name, String fallback) {
    return field(name, String.class, "a string").orElse(fallback);
  }

  /** Returns a field that is a number. */
  public double number(String name, double fallback) {
    return field(name, Double.class, "a number").orElse(fallback);
  }

  /** Returns a field that is a whole number from 0 to a limit. */
  public int whole(String name, int fallback, int most) {
    double number = number(name, fallback);
    if (number != Math.rint(number) || number < 0 || number > most) {
      throw fault(
          name,
          "'%s' must be a whole number from 0 to %s, but is %s".formatted(name, most, number));
    }
    return (int) number;
  }

  /** Returns what a field names, among some choices. */
  public <T> T choice(String name, String fallback, Map<String, T> choices) {
    String chosen = text(name, fallback);
    T found = choices.getOrDefault(chosen, choices.get(chosen.toLowerCase(Locale.ROOT)));
    if (found == null) {
      String known = String.join(", ", new TreeSet<>(choices.keySet()));
      throw fault(name, "there is no %s '%s'; choose from %s".formatted(name, chosen, known));
    }
    return found;
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  /** Returns a field that lists objects, where a string stands for one with a given field. */
  List<Options> list(String name, String shorthandFor, int most) {
    Placed[] items = field(name, Placed[].class, "an array").orElse(new Placed[0]);
    if (items.length == 0 || items.length > most) {
      throw fault(
          name, "'%s' must list from 1 to %s, but lists %s".formatted(name, most, items.length));
    }
    List<Options> objects = new ArrayList<>();
    for (Placed item : items) {
      if (item.value() instanceof Options object) {
        objects.add(object);
      } else if (item.value() instanceof String) {
        objects.add(new Options(item.line(), Map.of(shorthandFor, item)));
      } else {
        throw new JsonCursor.Fault(
            item.line(), "each of '" + name + "' must be a name or an object");
      }
    }
    return objects;
  }

  void refuseUnasked() {
    for (String name : fields.keySet()) {
      if (!asked.contains(name)) {
        throw fault(
            name, "'" + name + "' is not a field here; those are " + String.join(", ", asked));
      }
    }
  }

  /** Returns a fault on a field's line, or on the object's if it has no such field. */
  JsonCursor.Fault fault(String name, String fault) {
    Placed field = fields.get(name);
    return new JsonCursor.Fault(field == null ? line : field.line(), fault);
  }

  private <T> Optional<T> field(String name, Class<T> type, String expected) {
    asked.add(name);
    Placed field = fields.get(name);
    if (field != null && !type.isInstance(field.value())) {
      throw fault(name, "'" + name + "' must be " + expected);
    }
    return field == null ? Optional.empty() : Optional.of(type.cast(field.value()));
  }

  private static final class Reader {
    private final JsonCursor in;
    private int values;

    Reader(JsonCursor in) {
      this.in = in;
    }

    Options object() throws IOException {
      Options object = new Options(in.line(), new LinkedHashMap<>());
      for (String name = in.field(); name != null; name = in.field()) {
        object.fields.put(name, placed());
      }
      return object;
    }

    Placed placed() throws IOException {
      if (++values > MOST_VALUES) {
        throw in.fault("pipelines may hold at most " + MOST_VALUES + " values");
      }
      return new Placed(
          in.line(),
          switch (in.parser().currentToken()) {
            case START_OBJECT -> object();
            case START_ARRAY -> in.list(this::placed).toArray(Placed[]::new);
            case VALUE_STRING -> in.text();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> in.number();
            default -> in.parser().currentToken();
          });
    }
  }
}
