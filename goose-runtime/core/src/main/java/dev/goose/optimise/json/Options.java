package dev.goose.optimise.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.goose.graph.format.Cursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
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
  private final Map<String, Object> fields;
  private final Set<String> asked = new TreeSet<>();

  /** A string in a list, which stands for an object with one field. */
  private record Text(int line, String text) {}

  private Options(int line, Map<String, Object> fields) {
    this.line = line;
    this.fields = fields;
  }

  /** Reads the object that a cursor is on. */
  static Options read(Cursor in) throws IOException {
    if (!in.parser().hasToken(JsonToken.START_OBJECT)) {
      throw in.fault("a JSON object is expected here");
    }
    return new Reader(in).object();
  }

  /** Reads the value that a cursor is on, as the only field of an object. */
  static Options readField(String name, Cursor in) throws IOException {
    return new Options(in.line(), Map.of(name, new Reader(in).value()));
  }

  /** Returns a field that is a string. */
  public String text(String name, String fallback) {
    return field(name, Text.class, "a string").map(Text::text).orElse(fallback);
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
          "'%s' must be a whole number from 0 to %s, but is %s".formatted(name, most, number));
    }
    return (int) number;
  }

  /** Returns what a field names, among some choices. */
  public <T> T choice(String name, String fallback, Map<String, T> choices) {
    String chosen = text(name, fallback);
    T found = choices.get(chosen);
    if (found == null) {
      String known = String.join(", ", new TreeSet<>(choices.keySet()));
      throw fault("there is no %s '%s'; choose from %s".formatted(name, chosen, known));
    }
    return found;
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  /**
   * Returns a field that is a list of objects, where a string stands for one with a given field.
   */
  List<Options> list(String name, String shorthandFor, int most) {
    List<?> items = field(name, List.class, "an array").orElse(List.of());
    if (items.isEmpty() || items.size() > most) {
      throw fault("'%s' must list from 1 to %s, but lists %s".formatted(name, most, items.size()));
    }
    List<Options> objects = new ArrayList<>();
    for (Object item : items) {
      if (item instanceof Options object) {
        objects.add(object);
      } else if (item instanceof Text text) {
        objects.add(new Options(text.line(), Map.of(shorthandFor, text)));
      } else {
        throw fault("each of '" + name + "' must be a name or an object");
      }
    }
    return objects;
  }

  void refuseUnasked() {
    for (String name : fields.keySet()) {
      if (!asked.contains(name)) {
        throw fault("'" + name + "' is not a field here; those are " + String.join(", ", asked));
      }
    }
  }

  Cursor.Fault fault(String fault) {
    return new Cursor.Fault(line, fault);
  }

  private <T> Optional<T> field(String name, Class<T> type, String expected) {
    asked.add(name);
    Object value = fields.get(name);
    if (value != null && !type.isInstance(value)) {
      throw fault("'" + name + "' must be " + expected);
    }
    return Optional.ofNullable(type.cast(value));
  }

  private static final class Reader {
    private final Cursor in;
    private int values;

    Reader(Cursor in) {
      this.in = in;
    }

    Options object() throws IOException {
      Options object = new Options(in.line(), new LinkedHashMap<>());
      for (String name = in.field(); name != null; name = in.field()) {
        object.fields.put(name, value());
      }
      return object;
    }

    Object value() throws IOException {
      if (++values > MOST_VALUES) {
        throw in.fault("pipelines may hold at most " + MOST_VALUES + " values");
      }
      return switch (in.parser().currentToken()) {
        case START_OBJECT -> object();
        case START_ARRAY -> in.list(this::value);
        case VALUE_STRING -> new Text(in.line(), in.text());
        case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> in.number();
        default -> in.parser().currentToken();
      };
    }
  }
}
