package dev.goose.internal.storage;

import dev.goose.internal.graph.format.Quantities;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keys as text, for what outlives them. A key may be a large piece of data, and must not stay. */
public final class KeyLabels {
  private static final int LARGEST_BYTES = 2_000;

  private KeyLabels() {}

  /** Returns each key's own text or, if it is large, its type and size. */
  public static List<String> of(List<Object> keys) {
    String[] labels = new String[keys.size()];
    for (int i = 0; i < labels.length; i++) {
      labels[i] = label(keys.get(i));
    }
    return List.of(labels);
  }

  /** As {@link #of}, for one key. */
  public static String label(@Nullable Object key) {
    if (key == null || key instanceof Number || key instanceof Enum) {
      return String.valueOf(key);
    }
    double bytes = Sizes.inHeap(key);
    String text = bytes > LARGEST_BYTES ? null : key.toString();
    return text != null
        ? text
        : key.getClass().getSimpleName() + " of " + Quantities.formatBytes(bytes);
  }
}
