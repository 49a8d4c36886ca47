package dev.goose.optimise;

import dev.goose.plan.Adjacency;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.Wiring;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Always runs the ready task that adds least to storage, or frees most; of equals, depth first. */
final class FrugalOrder implements TaskOrder {
  private record Offer(double growth, int place, int task) {}

  @Override
  public int[] order(TaskGraph graph) {
    Wiring wiring = graph.wiring();
    Adjacency uses = wiring.uses();
    Adjacency readers = wiring.readers();
    Adjacency children = wiring.links().children();
    int[] places = Ranking.places(new DepthFirstOrder().order(graph));
    PriorityQueue<Offer> ready =
        new PriorityQueue<>(
            Comparator.comparingDouble(Offer::growth).thenComparingInt(Offer::place));
    int[] waiting = new int[graph.tasks()];
    double[] growth = new double[graph.tasks()];
    for (int task = 0; task < waiting.length; task++) {
      waiting[task] = wiring.links().parents().count(task);
      growth[task] = wiring.written(task);
      // Each reader is credited with its share, so that a value with many is worked off too.
      for (int i = uses.start(task); i < uses.end(task); i++) {
        growth[task] -= wiring.reclaimed(uses.at(i)) / readers.count(uses.at(i));
      }
      if (waiting[task] == 0) {
        ready.add(new Offer(growth[task], places[task], task));
      }
    }
    int[] order = new int[graph.tasks()];
    for (int placed = 0; placed < order.length; placed++) {
      order[placed] = ready.remove().task();
      for (int i = children.start(order[placed]); i < children.end(order[placed]); i++) {
        int child = children.at(i);
        if (--waiting[child] == 0) {
          ready.add(new Offer(growth[child], places[child], child));
        }
      }
    }
    return order;
  }
}
