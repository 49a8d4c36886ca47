package dev.goose.optimise.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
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
  private final String place;
  private final Map<String, Object> fields;
  private final Set<String> asked = new TreeSet<>();

  /** An error that already says where it is. */
  static final class Fault extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    Fault(String place, String fault) {
      super(place + ": " + fault);
    }
  }

  /** A string in a list, which stands for an object with one field. */
  private record Text(String place, String text) {}

  private Options(String place, Map<String, Object> fields) {
    this.place = place;
    this.fields = fields;
  }

  /** Reads the object that a parser is on. */
  static Options read(JsonParser parser, String source) throws IOException {
    String place = place(parser, source);
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      throw new Fault(place, "a JSON object is expected here");
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      fields.put(name, value(parser, source));
    }
    return new Options(place, fields);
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
        objects.add(new Options(text.place(), Map.of(shorthandFor, text)));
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

  Fault fault(String fault) {
    return new Fault(place, fault);
  }

  private <T> Optional<T> field(String name, Class<T> type, String expected) {
    asked.add(name);
    Object value = fields.get(name);
    if (value != null && !type.isInstance(value)) {
      throw fault("'" + name + "' must be " + expected);
    }
    return Optional.ofNullable(type.cast(value));
  }

  private static Object value(JsonParser parser, String source) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> read(parser, source);
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(parser, source));
        }
        yield items;
      }
      case VALUE_STRING -> new Text(place(parser, source), parser.getText());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
      default -> parser.currentToken();
    };
  }

  private static String place(JsonParser parser, String source) {
    return source + ":" + parser.currentLocation().getLineNr();
  }
}
