package dev.goose.internal.cache;

import dev.goose.annotations.DataFile;
import dev.goose.internal.code.Logging;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.Observation;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.ValueDigest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of a value's fingerprint that any JVM can take: the digest of its content, and lists of
 * the classes and paths in it.
 */
public final class ContentDigest extends ValueDigest {
  private final FileFingerprints files;
  private final List<Object> code = new ArrayList<>();
  private final List<Path> paths = new ArrayList<>();

  /** The object that is being added. */
  private @Nullable Object current;

  private ContentDigest(FileFingerprints files) {
    super(new Hasher());
    this.files = files;
  }

  /** Reads all of a value, with its data files and tables. */
  public static Observation.Content of(@Nullable Object value, FileFingerprints files) {
    ContentDigest content = new ContentDigest(files);
    try {
      String digest = content.of(value);
      return new Observation.Content(
          digest, "", List.copyOf(content.code), List.copyOf(content.paths));
    } catch (UnsureException e) {
      return Observation.Content.inDoubt(e.reason());
    } catch (RuntimeException | LinkageError e) {
      return Observation.Content.inDoubt("it cannot be looked into: " + e);
    }
  }

  /**
   * Adds a value that stands for something outside the heap, and returns whether this is one.
   *
   * @param onPath takes a path, of which only the text is added
   */
  public static boolean addOutside(
      Object value, Hasher hasher, FileFingerprints files, Consumer<Path> onPath) {
    if (value instanceof File file) {
      return addOutside(file.toPath(), hasher, files, onPath);
    } else if (value instanceof Path path) {
      hasher.add("path").add(path.toString());
      onPath.accept(path);
    } else if (value instanceof DataFile file) {
      hasher.add("data").add(files.of(file));
    } else if (value instanceof Deferred deferred) {
      addDeferred(deferred, hasher);
    } else if (value instanceof Clock clock
        && ClassShape.isJdk(clock.getClass())
        && isRunning(clock)) {
      throw new UnsureException("it holds a running clock");
    } else if (value instanceof ThreadLocalRandom) {
      throw new UnsureException("it holds an unseeded generator");
    } else {
      return false;
    }
    return true;
  }

  @Override
  protected boolean addSpecial(Object value) {
    current = value;
    return addOutside(value, hasher, files, paths::add)
        || Logging.includes(value.getClass().getName());
  }

  @Override
  protected void meetClass(Class<?> type) {
    code.add(type.isHidden() && current != null && current.getClass() == type ? current : type);
  }

  @Override
  protected void meetOpaque(Object value) {
    throw new UnsureException("a " + value.getClass().getName() + " cannot be looked into");
  }

  private static boolean isRunning(Clock clock) {
    return !clock.toString().contains("FixedClock");
  }

  private static void addDeferred(Deferred value, Hasher hasher) {
    try {
      Path folder = Files.createTempDirectory("goose-fingerprint");
      Path saved = folder.resolve("saved");
      try {
        hasher.add(new ValueDigest(new Hasher()).of(value.save(saved))).add(Hasher.of(saved));
      } finally {
        Files.deleteIfExists(saved);
        Files.delete(folder);
      }
    } catch (IOException | RuntimeException e) {
      throw new UnsureException("a table in it cannot be computed: " + e);
    }
  }
}
