package dev.goose.internal.cache.keys;

import dev.goose.internal.cache.ContentDigest;
import dev.goose.internal.cache.FileFingerprints;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.Observation;
import dev.goose.internal.value.Hasher;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The digest of one value for a key: its content, the code of its classes, and the files that its
 * paths name.
 */
final class ValueFingerprint {
  private ValueFingerprint() {}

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
    return complete(ContentDigest.of(value, files), code, files, classes);
  }

  /** As {@link #of}, for a value whose content has been read, perhaps in another JVM. */
  static String complete(
      Observation.Content content,
      CodeFingerprints code,
      FileFingerprints files,
      Set<Class<?>> classes) {
    String digest = content.digest();
    if (digest == null) {
      throw new UnsureException(content.doubt());
    } else if (content.code().isEmpty() && content.paths().isEmpty()) {
      return digest;
    }
    Hasher hasher = new Hasher().add(digest);
    try {
      for (Object part : content.code()) {
        Class<?> type = part instanceof Class<?> named ? named : part.getClass();
        classes.add(type);
        hasher.add(code.ofInstances(type));
      }
      content.paths().forEach(path -> hasher.add(files.of(path)));
    } catch (UnsureException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw new UnsureException("it cannot be looked into: " + e);
    }
    return hasher.finish();
  }
}
