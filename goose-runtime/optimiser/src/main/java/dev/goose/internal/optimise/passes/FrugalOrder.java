package dev.goose.internal.optimise.passes;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.GraphIndex;
import dev.goose.plan.TaskGraph;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Always runs the ready task that adds least to storage, or frees most; of equals, depth first. */
public final class FrugalOrder implements TaskOrder {
  private record ReadyTask(double growth, int place, int task) {}

  @Override
  public int[] order(TaskGraph graph) {
    GraphIndex index = graph.index();
    Adjacency uses = index.uses();
    Adjacency readers = index.readers();
    Adjacency children = index.links().children();
    int[] places = IndexSort.places(new DepthFirstOrder().order(graph));
    PriorityQueue<ReadyTask> ready =
        new PriorityQueue<>(
            Comparator.comparingDouble(ReadyTask::growth).thenComparingInt(ReadyTask::place));
    int[] waiting = new int[graph.tasks()];
    double[] growth = new double[graph.tasks()];
    for (int task = 0; task < waiting.length; task++) {
      waiting[task] = index.links().parents().count(task);
      growth[task] = index.written(task);
      // Each reader is credited with its share, so that a value with many is worked off too.
      for (int i = uses.start(task); i < uses.end(task); i++) {
        growth[task] -= index.reclaimed(uses.at(i)) / readers.count(uses.at(i));
      }
      if (waiting[task] == 0) {
        ready.add(new ReadyTask(growth[task], places[task], task));
      }
    }
    int[] order = new int[graph.tasks()];
    for (int placed = 0; placed < order.length; placed++) {
      order[placed] = ready.remove().task();
      for (int i = children.start(order[placed]); i < children.end(order[placed]); i++) {
        int child = children.at(i);
        if (--waiting[child] == 0) {
          ready.add(new ReadyTask(growth[child], places[child], child));
        }
      }
    }
    return order;
  }
}
