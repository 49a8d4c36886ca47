package dev.goose.internal.plan;

import java.util.Arrays;

/**
 * A list of numbers for each row, all in one array. Immutable. To visit a row:
 *
 * <pre>{@code
 * for (int i = children.start(task); i < children.end(task); i++) {
 *   int child = children.at(i);
 * }
 * }</pre>
 */
public final class Adjacency {
  private final int[] starts;
  private final int[] items;

  public Adjacency(int[] starts, int[] items) {
    this.starts = starts;
    this.items = items;
  }

  /** Returns, for each label, the positions that have it, in order. Negative labels are skipped. */
  public static Adjacency byLabel(int[] labels, int rows) {
    int[] starts = startsFor(labels, labels.length, rows);
    int[] next = Arrays.copyOf(starts, rows);
    int[] items = new int[starts[rows]];
    for (int position = 0; position < labels.length; position++) {
      if (labels[position] >= 0) {
        items[next[labels[position]]++] = position;
      }
    }
    return new Adjacency(starts, items);
  }

  /** Returns the number of rows. */
  public int rows() {
    return starts.length - 1;
  }

  /** Returns the number of items, over all rows. */
  public int size() {
    return starts[rows()];
  }

  /** Returns the index of a row's first item. */
  public int start(int row) {
    return starts[row];
  }

  /** Returns the index after a row's last item. */
  public int end(int row) {
    return starts[row + 1];
  }

  /** Returns the number of items in a row. */
  public int count(int row) {
    return starts[row + 1] - starts[row];
  }

  /** Returns the item at an index. */
  public int at(int index) {
    return items[index];
  }

  /** Returns, for each number below a bound, the rows that hold it, in order. */
  Adjacency inverse(int bound) {
    int[] inverseStarts = startsFor(items, size(), bound);
    int[] next = Arrays.copyOf(inverseStarts, bound);
    int[] inverseItems = new int[size()];
    for (int row = 0; row < rows(); row++) {
      for (int i = starts[row]; i < starts[row + 1]; i++) {
        inverseItems[next[items[i]]++] = row;
      }
    }
    return new Adjacency(inverseStarts, inverseItems);
  }

  private static int[] startsFor(int[] labels, int length, int rows) {
    int[] starts = new int[rows + 1];
    for (int i = 0; i < length; i++) {
      if (labels[i] >= 0) {
        starts[labels[i] + 1]++;
      }
    }
    for (int row = 0; row < rows; row++) {
      starts[row + 1] += starts[row];
    }
    return starts;
  }

  /** Fills rows one after another, and drops an item that the current row already holds. */
  public static final class Builder {
    private final int[] starts;
    private final int[] items;
    private final int[] lastRow;
    private int row = 1;
    private int size;

    public Builder(int rows, int bound, int capacity) {
      starts = new int[rows + 1];
      lastRow = new int[bound];
      items = new int[capacity];
    }

    public void add(int item) {
      if (lastRow[item] != row) {
        lastRow[item] = row;
        items[size++] = item;
      }
    }

    public void endRow() {
      starts[row++] = size;
    }

    public Adjacency build() {
      return new Adjacency(starts, size < items.length / 2 ? Arrays.copyOf(items, size) : items);
    }
  }
}
