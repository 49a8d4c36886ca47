package dev.goose.ignite;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a user has said of some {@link Machines}. Only a new copy is ever changed. */
final class LaunchOptions implements Cloneable {
  /** Ignite and GOOSE take about half of this. */
  static final long LEAST_HEAP = 128L << 20;

  // Null where GOOSE is to choose.
  @Nullable Integer cores;
  @Nullable Long memory;
  @Nullable Integer gpus;
  @Nullable String java;
  @Nullable String scratch;
  @Nullable String driverAddress;
  @Nullable Integer port;

  List<String> labels = List.of();
  List<String> javaOptions = List.of();
  Duration keepIdle = Duration.ofMinutes(1);

  /** For {@code sbatch} or {@code ssh}. */
  List<String> arguments = List.of();

  LaunchOptions copy() {
    try {
      return (LaunchOptions) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
