package dev.goose.internal.stage;

import dev.goose.internal.program.Axis;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Space;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a space whose widths are known, and which cell of another space each of them reads.
 * These form a tree as spaces do, with a child for each cell and each child space. A subclass says
 * what a cell holds: values for the scheduler, keys for the cache, or nodes for a graph.
 *
 * @param <T> the subclass
 */
public abstract class CellTree<T extends CellTree<T>> {
  /**
   * Where some cells lie in their tree, without anything that they hold.
   *
   * @param parent null for the root
   */
  public record Address(Extent extent, @Nullable Address parent, int parentCell) {}

  public final Space space;
  public final Extent extent;
  public final Address address;
  private final @Nullable T parent;
  private final int ports;
  private final List<@Nullable T> children;

  protected CellTree(Extent extent, @Nullable T parent, int parentCell) {
    this.extent = extent;
    this.parent = parent;
    space = extent.space();
    address = new Address(extent, parent == null ? null : parent.address, parentCell);
    ports = space.ports().size();
    children = new ArrayList<>(Collections.nCopies(extent.cells() * space.children().size(), null));
  }

  public final T parent() {
    return Objects.requireNonNull(parent);
  }

  public final int parentCell() {
    return address.parentCell();
  }

  /** Returns how many slots there are: one for each port in each cell. */
  public final int slots() {
    return extent.cells() * ports;
  }

  public final int slot(Port port, int cell) {
    return cell * ports + port.offset();
  }

  public final int cellAt(int slot) {
    return slot / ports;
  }

  public final Port portAt(int slot) {
    return space.ports().get(slot % ports);
  }

  /** Returns a cell's child, if it has one. */
  public final @Nullable T child(int cell, Space inner) {
    return children.get(cell * space.children().size() + inner.rank());
  }

  public final void setChild(int cell, Space inner, @Nullable T child) {
    children.set(cell * space.children().size() + inner.rank(), child);
  }

  /** Returns the children of every cell, with null where there is none. */
  protected final List<@Nullable T> children() {
    return children;
  }

  /** Returns the cells that have a space's slots, for a step here that reads them. */
  public final T holderOf(Space target) {
    return Objects.requireNonNull(findHolder(target));
  }

  /** As {@link #holderOf}, but null if those cells have not been made. */
  @SuppressWarnings("unchecked") // T is the class of this.
  final @Nullable T findHolder(Space target) {
    T level = (T) this;
    while (!level.space.isLevelWith(target)) {
      level = level.parent();
    }
    return level.space.equals(target) ? level : level.parent().child(level.parentCell(), target);
  }

  /** Returns the cell of {@link #holderOf} that one of these cells reads. */
  public final int cellIn(Space target, int cell) {
    return space.isLevelWith(target)
        ? extent.project(cell, target)
        : parent().cellIn(target, parentCell());
  }

  /** Returns the cells whose child has what a step gathers into one of these. */
  @SuppressWarnings("unchecked") // T is the class of this.
  public final T parentOfGathered(Step step) {
    return step.reads().get(0).space().isLevelWith(space) ? parent() : (T) this;
  }

  /** Returns which of those cells it is. */
  public final int parentCellOfGathered(Step step, int cell) {
    return step.reads().get(0).space().isLevelWith(space) ? parentCell() : cell;
  }

  /** Returns the position of a cell's key on an axis of this space, or of one that encloses it. */
  public final int position(Axis axis, int cell) {
    int own = space.axes().indexOf(axis);
    return own >= 0 ? extent.coordinate(cell, own) : parent().position(axis, parentCell());
  }
}
