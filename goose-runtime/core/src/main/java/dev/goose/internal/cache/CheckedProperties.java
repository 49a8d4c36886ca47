package dev.goose.internal.cache;

import dev.goose.internal.value.Hasher;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The stored form of a small map: properties, with their checksum under the empty name. */
public final class CheckedProperties {
  private CheckedProperties() {}

  /** Returns a note, which is empty if it is missing or damaged. */
  public static Map<String, String> read(Path file) {
    Properties read = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      read.load(in);
    } catch (IOException | IllegalArgumentException e) {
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
