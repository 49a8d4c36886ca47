package dev.goose.internal.stage;

/** A list of ints for each job, written job by job. */
public final class IntRows {
  private final IntList starts;
  private final IntList items;

  IntRows(int jobs, int expectedItems) {
    starts = new IntList(jobs + 1);
    items = new IntList(expectedItems);
    starts.add(0);
  }

  void add(int item) {
    items.add(item);
  }

  void endRow() {
    starts.add(items.size());
  }

  int size() {
    return items.size();
  }

  public int start(int job) {
    return starts.get(job);
  }

  public int end(int job) {
    return starts.get(job + 1);
  }

  public int[] backing() {
    return items.backing();
  }

  public int get(int at) {
    return items.get(at);
  }
}
