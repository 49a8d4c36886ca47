package dev.goose.internal.storage;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that describes work instead of holding its result, and so can do better for knowing who
 * will read it. It is a class because every task's result is tested against it, and a test against
 * an interface is a search.
 */
public abstract class Deferred {
  /**
   * What a port holds in place of the value that its task returned.
   *
   * @param lease has one holder, the caller, and is released after the value's last reader
   */
  public record Held(Deferred value, Lease lease) {}

  /** Reads a saved value back, in any JVM. It is a record of strings and classes alone. */
  public interface Reopener extends Serializable {
    /** Returns a value equal to the one saved, which reads the file only when it must. */
    Deferred open(Path file);
  }

  protected Deferred() {}

  /** Returns the paths, data files and leases that this will read. */
  public abstract Collection<?> sources();

  /**
   * Returns an equal value that suits the readers to come.
   *
   * @param sources the leases of what this reads, which the result must retain while it needs them
   */
  public abstract Held hold(Demand demand, List<Lease> sources, WorkLog log);

  /**
   * Computes a number that tells whether two versions of the value differ by accident.
   *
   * @param view the only parts that count, or null for all
   */
  public abstract long checksum(@Nullable Set<String> view);

  /** Computes the whole value into a file, replacing any that is there. */
  public abstract Reopener save(Path file);
}
