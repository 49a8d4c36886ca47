package dev.goose.internal.cache;

import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.CacheAction;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One step for one combination of keys. */
final class CallKey {
  /** The digest of all that decides what the step does here; null if that is in doubt. */
  @Nullable String key;

  /** What the files that its value was seen to name add to its readers' keys; null if in doubt. */
  @Nullable String files = "";

  /** How to tell of those files, for a step whose type may hold paths. */
  CacheAction.@Nullable Watch watch;

  /** Why it, or what it writes, has no digest. */
  String doubt = "";

  /** What its key rests on that is new since the previous run, if anything is. */
  @Nullable String cause;

  /** The same for what its readers see of it, which differs if they rest on its value. */
  @Nullable String causeForReaders;

  /** For a step that takes an axis's keys, tells by its digest whether one is new. */
  Predicate<String> isNewKey = digest -> false;

  /** The digests of the values written, for a step that is known by them. */
  @Nullable String @Nullable [] values;

  /** For a step that takes an axis's keys, the digest of each, or null for one in doubt. */
  Map<@Nullable Object, @Nullable String> axis = Map.of();

  /** Forgets the key, since a file behind it has changed; and the values, if they name it. */
  void withdraw(boolean valuesToo) {
    key = null;
    doubt = "a file that it depends on changed during the run";
    if (valuesToo && values != null) {
      Arrays.fill(values, null);
      axis.entrySet().forEach(entry -> entry.setValue(null));
    }
  }

  /** Returns the digest that a reader of one of the step's writes rests on. */
  String digest(int write) {
    String digest =
        values != null ? values[write] : key == null || files == null ? null : key + files;
    if (digest == null) {
      throw new UnsureException(doubt);
    }
    return write + digest;
  }
}
