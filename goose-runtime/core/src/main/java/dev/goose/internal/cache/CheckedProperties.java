package dev.goose.internal.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.goose.internal.value.Hasher;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The stored form of a small map: properties, with their checksum under the empty name. */
public final class CheckedProperties {
  /** Ends a note that others may follow. Properties escape it wherever else it occurs. */
  private static final String END = "\f";

  private CheckedProperties() {}

  /** Returns a note, which is empty if it is missing or damaged. */
  public static Map<String, String> read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in);
    } catch (IOException e) {
      return Map.of();
    }
  }

  /** Returns the notes that were appended to a file, each of which is empty if it is damaged. */
  public static List<Map<String, String>> readAll(Path file) {
    List<Map<String, String>> notes = new ArrayList<>();
    try {
      for (String text : Files.readString(file, ISO_8859_1).split(END, -1)) {
        if (!text.isEmpty()) {
          notes.add(read(new ByteArrayInputStream(text.getBytes(ISO_8859_1))));
        }
      }
    } catch (IOException e) {
      // Its owner has just deleted it.
    }
    return notes;
  }

  /** Writes a note that others may follow. */
  public static void append(OutputStream out, Map<String, String> note) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(bytes, note);
    bytes.write(END.getBytes(ISO_8859_1));
    bytes.writeTo(out);
  }

  private static Map<String, String> read(InputStream in) throws IOException {
    Properties read = new Properties();
    try {
      read.load(in);
    } catch (IllegalArgumentException e) {
      return Map.of();
    }
    Object checksum = read.remove("");
    Map<String, String> note = new TreeMap<>();
    read.forEach((key, value) -> note.put((String) key, (String) value));
    return Hasher.of(note.toString()).equals(checksum) ? note : Map.of();
  }

  public static void write(OutputStream out, Map<String, String> note) throws IOException {
    Properties written = new Properties();
    written.putAll(note);
    written.put("", Hasher.of(new TreeMap<>(note).toString()));
    written.store(out, null);
  }
}
