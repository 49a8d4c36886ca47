package dev.goose.internal.cache.keys;

import dev.goose.annotations.DataFile;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.Logging;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.Hasher;
import dev.goose.internal.value.ValueDigest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The digest of one value for a key: its content, the code of its classes, and the files that its
 * paths name.
 */
final class ValueFingerprint extends ValueDigest {
  private final CodeFingerprints code;
  private final FileFingerprints files;
  private final Set<Class<?>> classes;

  private ValueFingerprint(CodeFingerprints code, FileFingerprints files, Set<Class<?>> classes) {
    super(new Hasher());
    this.code = code;
    this.files = files;
    this.classes = classes;
  }

  /**
   * Returns a value's digest, or throws {@link UnsureException}.
   *
   * @param classes takes the classes in the value, whose methods its readers may call
   */
  static String of(
      @Nullable Object value,
      CodeFingerprints code,
      FileFingerprints files,
      Set<Class<?>> classes) {
    try {
      return new ValueFingerprint(code, files, classes).of(value);
    } catch (UnsureException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw new UnsureException("it cannot be looked into: " + e);
    }
  }

  /** Adds a value that stands for something outside the heap, and returns whether this is one. */
  static boolean addOutside(Object value, Hasher hasher, FileFingerprints files) {
    if (value instanceof File file) {
      return addOutside(file.toPath(), hasher, files);
    } else if (value instanceof Path path) {
      hasher.add("path").add(path.toString()).add(files.of(path));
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
    return addOutside(value, hasher, files) || Logging.includes(value.getClass().getName());
  }

  @Override
  protected void meetClass(Class<?> type) {
    classes.add(type);
    hasher.add(code.ofInstances(type));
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
