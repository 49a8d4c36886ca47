package dev.goose.internal.cache;

import dev.goose.annotations.Scratch;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.program.CacheAction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** The entry that holds a value which has no files, as the entry was when the value was had. */
public final class StoredResult {
  private final Path file;
  private final EntryFile.Header header;

  private StoredResult(Path file, EntryFile.Header header) {
    this.file = file;
    this.header = header;
  }

  /** Returns the entry of a key, unless it is missing or was made before some time. */
  public static Optional<StoredResult> find(CacheAction.Place place, String key, Instant since) {
    Path file = new CacheStore(Path.of(place.folder())).entry(key);
    try {
      EntryFile.Header header = EntryFile.peek(file);
      return header.made().toEpochMilli() < since.toEpochMilli()
          ? Optional.empty()
          : Optional.of(new StoredResult(file, header));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * Replaces a file by a hard link to the entry, which eviction then cannot take away. Returns
   * false if the entry has changed or gone, or lies on another disk.
   */
  public boolean linkFrom(Path link) {
    try {
      Files.delete(link);
      return EntryFile.peek(Files.createLink(link, file)).equals(header);
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** Reads the value through its link. */
  public Object read(Path link, ClassLoader loader) throws IOException {
    Scratch none =
        name -> {
          throw new IllegalStateException("The entry was taken to have no files");
        };
    return Objects.requireNonNull(
        new Codec(loader).decode(EntryFile.read(link, header.key(), none).value()));
  }
}
