package dev.goose.internal.storage;

import dev.goose.annotations.DataFile;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.IterationOrder;
import dev.goose.internal.value.ValueDigest;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A checksum of a value with the content of its data files, which tells whether computing it again
 * gave the same. It is equal in any JVM, wherever the files lie, and whatever order a hash table
 * has.
 */
public final class ContentChecksum extends ValueDigest {
  private final ToLongFunction<Deferred> deferred;

  private ContentChecksum(ToLongFunction<Deferred> deferred) {
    super(Hasher.checksum());
    this.deferred = deferred;
  }

  /**
   * Returns a value's checksum.
   *
   * @param deferred gives that of a table, since only the caller knows what computing it is worth
   * @throws UncheckedIOException if one of its files cannot be read
   */
  public static long of(@Nullable Object value, ToLongFunction<Deferred> deferred) {
    return HexFormat.fromHexDigitsToLong(new ContentChecksum(deferred).of(value));
  }

  @Override
  protected boolean addSpecial(Object value) {
    if (value instanceof Deferred table) {
      hasher.add(deferred.applyAsLong(table));
    } else if (value instanceof DataFile file) {
      addFiles(ScratchFile.rootOf(file));
    } else {
      return false;
    }
    return true;
  }

  @Override
  protected boolean ignoresOrderOf(Object container) {
    return IterationOrder.isUnspecified(container);
  }

  @Override
  protected ValueDigest forSorting() {
    return new ContentChecksum(deferred);
  }

  private void addFiles(Path root) {
    try (Stream<Path> all = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (Path member : all.sorted().toList()) {
        hasher.add(root.relativize(member).toString());
        if (Files.isRegularFile(member)) {
          // Unlike a channel, this stream is not closed by an interrupt that a task left behind.
          try (InputStream in = new FileInputStream(member.toFile())) {
            hasher.add(in.transferTo(hasher.stream()));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
