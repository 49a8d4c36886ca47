package dev.goose.internal.program;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of axes that steps are mapped over. Spaces form a tree. The root has no axes; a fan-out or
 * a cross product is a child of it; and a fan-out inside a mapped sub-pipeline is a child of the
 * space that the sub-pipeline is mapped over, with keys of its own for each outer key.
 */
public final class Space {
  private final int index;
  private final @Nullable Space parent;
  private final int rank;
  private final List<Axis> axes;
  final List<Space> children = new ArrayList<>();
  final List<Port> ports = new ArrayList<>();
  boolean loop;

  Space(int index, @Nullable Space parent, List<Axis> axes) {
    this.index = index;
    this.parent = parent;
    this.rank = parent == null ? 0 : parent.children.size();
    this.axes = axes;
  }

  /** Returns the position among the program's spaces, where a parent precedes its children. */
  public int index() {
    return index;
  }

  /** Returns whether steps here run just once. */
  public boolean isRoot() {
    return parent == null;
  }

  /** Returns whether its one axis counts the rounds of a loop. */
  public boolean isLoop() {
    return loop;
  }

  /** Returns whether it is a loop's, or lies inside a loop's. */
  public boolean isInLoop() {
    return loop || (parent != null && parent.isInLoop());
  }

  /** Returns the enclosing space. */
  public Space parent() {
    if (parent == null) {
      throw new IllegalStateException("The root space has no parent");
    }
    return parent;
  }

  /** Returns the position among the parent's children. */
  public int rank() {
    return rank;
  }

  /** Returns the axes that this adds to its parent's, in a canonical order. */
  public List<Axis> axes() {
    return axes;
  }

  /** Returns the spaces directly inside this one. */
  public List<Space> children() {
    return children;
  }

  /** Returns the ports that each cell has, by {@link Port#offset()}. */
  public List<Port> ports() {
    return ports;
  }

  /** Returns whether another space is this one or has the same parent. */
  public boolean isLevelWith(Space other) {
    return parent == other.parent;
  }

  /** Returns whether each of its cells has one cell of another space to read. */
  boolean sees(Space other) {
    return isLevelWith(other) ? axes.containsAll(other.axes) : parent != null && parent.sees(other);
  }

  /** Returns whether another space is this one or lies inside it. */
  boolean encloses(Space other) {
    Space space = other;
    while (space != null && space != this) {
      space = space.parent;
    }
    return space != null;
  }
}
