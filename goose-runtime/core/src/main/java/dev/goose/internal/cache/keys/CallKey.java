package dev.goose.internal.cache.keys;

import dev.goose.internal.code.UnsureException;
import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Keys;
import dev.goose.internal.program.Observation;
import dev.goose.internal.program.Step;
import dev.goose.internal.value.Hasher;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the cache knows of one call: a step in one cell. */
final class CallKey {
  private static final @Nullable String[] NO_KEYS = {};

  final Step step;
  final CallKeys.Cells cells;
  final int cell;

  /** Its position among all its step's calls. */
  final int index;

  /** Whether it has been given its key, or found to have none. */
  boolean keyed;

  /** The user's classes of which its values may hold instances. */
  Set<Class<?>> classes = Set.of();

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

  /** For a condition, whether it was observed to be false. */
  boolean isFalse;

  /** Whether one of its conditions was, so that it rests on nothing else. */
  boolean skipped;

  /** Whether a runner has reported on those values. */
  boolean reported;

  /** That report, until the digests have been made from it. */
  @Nullable Observation observation;

  /** The size that it gave. */
  double bytes;

  /** For a step that takes an axis's keys, those keys once they have been observed. */
  @Nullable Keys keys;

  /** Whether it has placeholders instead, of which the last stands for every key. */
  boolean hasPlaceholders;

  /** Whether they were sorted, and so may be in another order than the run has them. */
  boolean sorted;

  /** The digest of each of those, or null for one in doubt. */
  @Nullable String[] keyDigests = NO_KEYS;

  CallKey(Step step, CallKeys.Cells cells, int cell, int index) {
    this.step = step;
    this.cells = cells;
    this.cell = cell;
    this.index = index;
  }

  /** Returns the position of one of the keys that it took, or -1. */
  int positionOf(@Nullable Object axisKey) {
    return hasPlaceholders ? keyDigests.length - 1 : keys == null ? -1 : keys.positionOf(axisKey);
  }

  /**
   * Returns one of the real calls that this stands for, given the digest of its keys, if they have
   * one.
   */
  CallKey member(@Nullable String ownKeys) {
    CallKey member = new CallKey(step, cells, cell, index);
    member.key = key == null || ownKeys == null ? null : Hasher.of(key, ownKeys);
    member.doubt = ownKeys == null ? "one of its keys has no fingerprint" : doubt;
    member.watch = watch;
    member.cause = cause;
    return member;
  }

  /** Forgets the key, since a file behind it has changed; and the values, if they name it. */
  void withdraw(boolean valuesToo) {
    forgetKey("a file that it depends on changed during the run");
    if (valuesToo && values != null) {
      Arrays.fill(values, null);
      Arrays.fill(keyDigests, null);
    }
  }

  void forgetKey(String reason) {
    key = null;
    doubt = reason;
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
