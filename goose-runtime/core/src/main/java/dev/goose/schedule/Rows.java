package dev.goose.schedule;

/** A list of ints for each job, written job by job. */
final class Rows {
  private final Ints starts;
  private final Ints items;

  Rows(int jobs, int expectedItems) {
    starts = new Ints(jobs + 1);
    items = new Ints(expectedItems);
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
