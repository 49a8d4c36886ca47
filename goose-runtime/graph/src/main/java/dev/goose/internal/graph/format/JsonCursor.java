package dev.goose.internal.graph.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON values of an expected type, and says where a value is not what it must be. Every
 * document that GOOSE reads in one pass goes through this, so their errors are alike.
 */
public final class JsonCursor {
  /** The most levels of arrays and objects, which leaves room for the deepest graph. */
  private static final int MAX_DEPTH = 256;

  private static final long MAX_BYTES = 4L << 30;

  /** Python writes NaN and Infinity, so they are parsed, to be refused under their field's name. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxDocumentLength(MAX_BYTES)
                  .build())
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  /** What Jackson says of its own settings and classes, which a user cannot act on. */
  private static final String JARGON =
      " \\((not recognized|for \\w+ starting at).*|: enable `.*|, from `[^`]*`";

  /** No time or size comes near this, and no sum of such amounts overflows. */
  private static final double MAX_AMOUNT = 1e30;

  private final JsonParser parser;

  private JsonCursor(JsonParser parser) {
    this.parser = parser;
  }

  /**
   * Reads all of a stream as one value, and leaves it open.
   *
   * @param noun what errors call the value
   * @throws Fault if the JSON is malformed, or the reader refuses it or throws {@link
   *     IllegalArgumentException}
   */
  public static <T> T read(InputStream stream, String noun, Reader<T> reader) throws IOException {
    try (JsonParser parser = JSON.createParser(stream)) {
      return new JsonCursor(parser).document(noun, reader);
    } catch (CharConversionException unknownEncoding) {
      throw new Fault(1, "malformed JSON: " + unknownEncoding.getMessage());
    }
  }

  /**
   * Returns the first of a document's outermost fields that has one of some names, by which kinds
   * of document are told apart. The document may be cut short or malformed.
   */
  public static Optional<String> firstField(byte[] head, Set<String> names) throws IOException {
    try (JsonParser parser = JSON.createParser(head)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        if (names.contains(field)) {
          return Optional.of(field);
        }
        parser.nextToken();
        parser.skipChildren();
      }
    } catch (JsonProcessingException | CharConversionException e) {
      // The reader that comes next meets the same fault, and says where it is.
    }
    return Optional.empty();
  }

  /** Returns the parser, for values that have no method here. */
  public JsonParser parser() {
    return parser;
  }

  private <T> T document(String noun, Reader<T> reader) throws IOException {
    try {
      parser.nextToken();
      T value = reader.read(this);
      if (parser.nextToken() != null) {
        throw fault("there is more after the end of the " + noun);
      }
      return value;
    } catch (Fault e) {
      throw placed(e.line, e.getMessage(), e);
    } catch (JsonEOFException e) {
      int line = parser.currentLocation().getLineNr();
      throw placed(line, "the text ends before the " + noun + " does", e);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
      String kind = e instanceof StreamConstraintsException ? "past a limit: " : "malformed JSON: ";
      throw placed(at.getLineNr(), kind + e.getOriginalMessage().replaceAll(JARGON, ""), e);
    } catch (IllegalArgumentException e) {
      throw placed(line(), e.getMessage(), e);
    }
  }

  private Fault placed(int line, @Nullable String message, Exception cause) {
    return new Fault(line, parser.getParsingContext().pathAsPointer().toString(), message, cause);
  }

  /** Returns a fault on the line of the present value. */
  public Fault fault(String message) {
    return new Fault(line(), message);
  }

  /** Returns the line of the present value. */
  public int line() {
    return parser.currentTokenLocation().getLineNr();
  }

  boolean atText() {
    return parser.hasToken(JsonToken.VALUE_STRING);
  }

  /** Enters an object, and returns the line on which it starts. */
  public int object(String what) {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      throw new Fault(line(), what + " must be a JSON object, but is " + found());
    }
    return line();
  }

  /** Moves to the value of the object's next field and returns its name, or null at the end. */
  public @Nullable String field() throws IOException {
    String name = parser.nextFieldName();
    if (name != null) {
      parser.nextToken();
    }
    return name;
  }

  /** Returns the present value, which must be a string. */
  public String text() throws IOException {
    expect(atText(), "a string");
    return parser.getText();
  }

  /** Returns the present value, which must be true or false. */
  public boolean flag() throws IOException {
    expect(parser.currentToken().isBoolean(), "true or false");
    return parser.getBooleanValue();
  }

  /** Returns the present value, which must be a finite number. */
  public double number() throws IOException {
    expect(parser.currentToken().isNumeric(), "a number");
    double number = parser.getDoubleValue();
    expect(Double.isFinite(number), "a finite number");
    return number;
  }

  /** Returns the present value, which must be a time, a size or the like: from 0 to 1e30. */
  public double amount() throws IOException {
    double amount = number();
    expect(amount >= 0 && amount <= MAX_AMOUNT, "from 0 to 1e30");
    return amount;
  }

  /** Returns the present value, which must be a whole number. */
  public long whole() throws IOException {
    // JSON has one kind of number, and some writers spell 2 as 2.0.
    expect(parser.currentToken().isNumeric() && number() == Math.rint(number()), "a whole number");
    expect(Math.abs(number()) <= 0x1p63, "within 64 bits");
    return parser.getLongValue();
  }

  /** Returns the present value, which must be a whole number that fits an {@code int}. */
  public int count() throws IOException {
    long value = whole();
    expect(value == (int) value, "within 32 bits");
    return (int) value;
  }

  /** Reads each item of the present value, which must be an array. */
  public <T> List<T> list(ItemReader<T> item) throws IOException {
    return list(item, Integer.MAX_VALUE);
  }

  /** As {@link #list(Value)}, but stops at the first item past a limit. */
  public <T> List<T> list(ItemReader<T> item, int most) throws IOException {
    expect(parser.hasToken(JsonToken.START_ARRAY), "an array");
    List<T> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      if (items.size() == most) {
        throw fault("this array may have at most " + most + " items");
      }
      items.add(item.read());
    }
    return items;
  }

  /** Returns the fault of a field that an object may not have. */
  public Fault unknown(String field, String what, String known) {
    return new Fault(
        line(), "'%s' is not a field of %s; those are %s".formatted(field, what, known));
  }

  /** Returns a field's value, which the object that starts on a line must have had. */
  public static <T> T required(@Nullable T value, int line, String what, String field) {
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

  /** Reads the value that a cursor is on, and leaves the cursor on its last token. */
  public interface Reader<T> {
    /** Returns the value. */
    T read(JsonCursor in) throws IOException;
  }

  /** A {@link Reader} that already has its cursor. */
  public interface ItemReader<T> {
    /** Returns the value. */
    T read() throws IOException;
  }

  /** What is wrong on a line. */
  public static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_PATH = 200;

    private final int line;
    private final String pointer;

    /** Makes a fault, to which {@link JsonCursor#read} adds the pointer. */
    public Fault(int line, @Nullable String message) {
      this(line, "", message, null);
    }

    private Fault(int line, String pointer, @Nullable String message, @Nullable Exception cause) {
      super(message, cause);
      this.line = line;
      this.pointer = pointer;
    }

    /** Returns the JSON Pointer of the value that was being read. */
    public String pointer() {
      return pointer;
    }

    /** Returns the message, after the name of the source and the line. */
    public String in(String source) {
      // Programs often write a whole document on one line.
      boolean helps = line <= 1 && pointer.lastIndexOf('/') > 0 && pointer.length() < LONGEST_PATH;
      String path = helps ? " (at " + pointer + ")" : "";
      return source + (line > 0 ? ":" + line : "") + ": " + getMessage() + path;
    }
  }
}
