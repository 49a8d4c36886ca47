package dev.goose.internal.value;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * A list whose elements together are too large for the heap, so that each is loaded as it is read.
 * GOOSE's own searches and samples of values pass over it.
 */
public abstract class LoadedOnDemand extends AbstractList<@Nullable Object>
    implements RandomAccess {
  /** A map that may keep its values in such a list. */
  public interface Holder {
    boolean loadsOnDemand();
  }

  protected LoadedOnDemand() {}

  /** Returns whether all its elements could be on the heap at once, if nothing else were. */
  public abstract boolean canLoadAll();

  /** Returns an ordinary list of the same elements. */
  public final List<@Nullable Object> loadAll() {
    return Collections.unmodifiableList(new ArrayList<>(this));
  }
}
