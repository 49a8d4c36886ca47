package dev.goose.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Why results that were computed are not in the store, so that a miss can name its cause. */
public final class DiscardLog {
  private static final int PREFIX = 16;
  private static final long MOST_BYTES = 8_000_000;

  private final Path file;
  private @Nullable Map<String, String> reasons;

  DiscardLog(Path file) {
    this.file = file;
  }

  /** Notes why some keys have no entry. It only explains, so a failure to write is no matter. */
  void add(Collection<String> keys, String reason) {
    if (keys.isEmpty()) {
      return;
    }
    StringBuilder lines = new StringBuilder();
    String line = " " + reason.replace('\n', ' ') + "\n";
    keys.forEach(key -> lines.append(key, 0, Math.min(PREFIX, key.length())).append(line));
    boolean append = file.toFile().length() < MOST_BYTES;
    try (OutputStream out = new FileOutputStream(file.toFile(), append)) {
      out.write(lines.toString().getBytes(UTF_8));
    } catch (IOException e) {
      CacheStore.LOG.log(System.Logger.Level.DEBUG, "Could not write " + file, e);
    }
  }

  /** Returns why a key had no entry when this was first asked, if one was ever made for it. */
  public @Nullable String reasonFor(String key) {
    if (reasons == null) {
      Map<String, String> read = new HashMap<>();
      try {
        new String(Files.readAllBytes(file), UTF_8)
            .lines()
            .filter(line -> line.length() > PREFIX)
            .forEach(line -> read.put(line.substring(0, PREFIX), line.substring(PREFIX + 1)));
      } catch (IOException e) {
        // Nothing has been discarded yet.
      }
      reasons = read;
    }
    return reasons.get(key.substring(0, PREFIX));
  }
}
