package dev.goose.graph.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON values of an expected type, and says on which line a value is not what it must be. */
final class Cursor {
  private final JsonParser parser;

  Cursor(JsonParser parser) {
    this.parser = parser;
  }

  int line() {
    return parser.currentTokenLocation().getLineNr();
  }

  boolean atText() {
    return parser.hasToken(JsonToken.VALUE_STRING);
  }

  /** Enters an object, and returns the line on which it starts. */
  int object(String what) {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      throw new Fault(line(), what + " must be a JSON object, but is " + found());
    }
    return line();
  }

  /** Moves to the value of the object's next field and returns its name, or null at the end. */
  @Nullable String field() throws IOException {
    String name = parser.nextFieldName();
    if (name != null) {
      parser.nextToken();
    }
    return name;
  }

  String text() throws IOException {
    expect(atText(), "a string");
    return parser.getText();
  }

  double number() throws IOException {
    expect(parser.currentToken().isNumeric(), "a number");
    return parser.getDoubleValue();
  }

  long whole() throws IOException {
    // JSON has one kind of number, and some writers spell 2 as 2.0.
    expect(parser.currentToken().isNumeric() && number() == Math.rint(number()), "a whole number");
    return parser.getLongValue();
  }

  int count() throws IOException {
    long value = whole();
    expect(value == (int) value, "at most " + Integer.MAX_VALUE);
    return (int) value;
  }

  <T> List<T> list(Value<T> item) throws IOException {
    expect(parser.hasToken(JsonToken.START_ARRAY), "an array");
    List<T> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(item.read());
    }
    return items;
  }

  Fault unknown(String field, String what, String known) {
    return new Fault(
        line(), "'%s' is not a field of %s; those are %s".formatted(field, what, known));
  }

  static <T> T required(@Nullable T value, int line, String what, String field) {
    if (value == null) {
      throw new Fault(line, what + " needs the field '" + field + "'");
    }
    return value;
  }

  private void expect(boolean met, String expected) throws IOException {
    if (!met) {
      String field = parser.currentName();
      String what = field == null ? "an item of the array" : "'" + field + "'";
      String found = parser.currentToken().isNumeric() ? parser.getText() : found();
      throw new Fault(line(), what + " must be " + expected + ", but is " + found);
    }
  }

  private String found() {
    JsonToken token = parser.currentToken();
    if (token == null) {
      return "missing";
    }
    return switch (token) {
      case START_OBJECT -> "an object";
      case START_ARRAY -> "an array";
      case VALUE_STRING -> "a string";
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "a number";
      default -> token.asString();
    };
  }

  interface Value<T> {
    T read() throws IOException;
  }

  /** What is wrong on a line. */
  static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int line;

    Fault(int line, @Nullable String message) {
      super(message);
      this.line = line;
    }
  }
}
