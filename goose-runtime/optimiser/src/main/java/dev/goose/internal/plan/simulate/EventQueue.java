package dev.goose.internal.plan.simulate;

/** A binary heap of numbered events, earliest first, and lowest number first at the same time. */
final class EventQueue {
  private final double[] times;
  private final int[] events;
  private int size;

  EventQueue(int capacity) {
    times = new double[capacity];
    events = new int[capacity];
  }

  boolean isEmpty() {
    return size == 0;
  }

  void clear() {
    size = 0;
  }

  double nextTime() {
    return times[0];
  }

  void add(double time, int event) {
    int slot = size++;
    for (int above = (slot - 1) >> 1; slot > 0 && !before(above, time, event); ) {
      put(slot, times[above], events[above]);
      slot = above;
      above = (slot - 1) >> 1;
    }
    put(slot, time, event);
  }

  int poll() {
    int first = events[0];
    double time = times[--size];
    int event = events[size];
    int slot = 0;
    for (int below = 1; below < size; below = 2 * slot + 1) {
      if (below + 1 < size && before(below + 1, times[below], events[below])) {
        below++;
      }
      if (!before(below, time, event)) {
        break;
      }
      put(slot, times[below], events[below]);
      slot = below;
    }
    put(slot, time, event);
    return first;
  }

  private boolean before(int slot, double time, int event) {
    return times[slot] < time || (times[slot] == time && events[slot] < event);
  }

  private void put(int slot, double time, int event) {
    times[slot] = time;
    events[slot] = event;
  }
}
