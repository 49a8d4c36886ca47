package dev.goose.internal.storage;

import java.nio.file.Path;

/**
 * Where a run's files go, and how long they stay.
 *
 * @param scratch where intermediate files are made
 * @param outputs where the files of requested outputs are moved
 * @param budget the bytes that scratch files should stay under, or {@link #UNLIMITED}
 * @param pruning whether a file or value is freed after its last reader, rather than when the run
 *     ends
 * @param ordering whether jobs start in the plan's order, rather than as they become ready
 * @param spillChance how often to spill without need, which is zero but in tests
 */
public record StorageOptions(
    Path scratch,
    Path outputs,
    long budget,
    boolean pruning,
    boolean ordering,
    double spillChance) {
  /** The budget that holds nothing back. */
  public static final long UNLIMITED = Long.MAX_VALUE;
}
