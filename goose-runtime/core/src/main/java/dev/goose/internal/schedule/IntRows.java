package dev.goose.internal.schedule;

/** A list of ints for each job, written job by job. */
final class IntRows {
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

  int start(int job) {
    return starts.get(job);
  }

  int end(int job) {
    return starts.get(job + 1);
  }

  int[] backing() {
    return items.backing();
  }

  int get(int at) {
    return items.get(at);
  }
}
