package dev.goose.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some values, oldest first. A value is in one list at a time and is its own link in it, so moving
 * it allocates nothing. The {@link ResidentValues} that it belongs to guard it.
 */
final class ValueList {
  /** A value's place in a list. */
  static final class Link {
    private @Nullable ValueList list;
    private Link before = this;
    private Link after = this;

    final @Nullable HeapValue value;

    Link(@Nullable HeapValue value) {
      this.value = value;
    }

    boolean isInAList() {
      return list != null;
    }

    boolean isIn(ValueList other) {
      return list == other;
    }

    /** Leaves its list, and returns whether it was in one. */
    boolean unlink() {
      boolean was = list != null;
      before.after = after;
      after.before = before;
      before = this;
      after = this;
      list = null;
      return was;
    }
  }

  private final Link ends = new Link(null);

  /** Takes a value from whichever list it is in. */
  void moveHere(HeapValue value) {
    Link link = value.link;
    link.unlink();
    link.list = this;
    link.before = ends.before;
    link.after = ends;
    ends.before.after = link;
    ends.before = link;
  }

  @Nullable HeapValue oldest() {
    return ends.after.value;
  }

  @Nullable HeapValue newest() {
    return ends.before.value;
  }

  void copyTo(List<HeapValue> all) {
    for (Link link = ends.after; link.value != null; link = link.after) {
      all.add(link.value);
    }
  }
}
