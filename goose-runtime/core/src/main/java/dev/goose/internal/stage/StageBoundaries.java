package dev.goose.internal.stage;

import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Where a stage meets others, which its optimiser cannot see. A job takes all its imports before it
 * starts and gives its exports when it ends, so one that is long is cut where it would keep another
 * stage waiting, or wait for one with work to do meanwhile.
 */
final class StageBoundaries {
  /** Twice what the optimiser makes a batch of, so that those stay whole. */
  private static final double LONG_IN_OVERHEADS = 400;

  /** The most that a job should hold of what another stage could already use up. */
  private static final double MOST_WITHHELD_BYTES = 4e6;

  /** The values that another stage waits for. */
  final BitSet awaited = new BitSet();

  /** The values of other stages that are not yet written. */
  final BitSet late = new BitSet();

  Plan cut(Plan plan, double overheadSeconds) {
    TaskGraph graph = plan.graph();
    if (plan.jobs() == graph.tasks() || (awaited.isEmpty() && late.isEmpty())) {
      return plan;
    }
    int[] order = new int[graph.tasks()];
    int[] jobs = new int[order.length];
    Piece piece = new Piece(graph, LONG_IN_OVERHEADS * overheadSeconds);
    for (int position = 0; position < order.length; position++) {
      int task = plan.taskAt(position);
      if (position == plan.start(plan.jobOf(task)) || piece.endsBefore(task)) {
        piece.startNext();
      }
      piece.add(task);
      order[position] = task;
      jobs[position] = piece.number - 1;
    }
    return piece.number == plan.jobs() ? plan : Plan.unfused(graph, order).regroup(jobs);
  }

  /**
   * Cuts the jobs of a stage on a wide cycle, where a value from outside may rest on any of them. A
   * call stays with those before it only if it reads one of them, and waits for nothing new.
   */
  static Plan cutForCycle(Plan plan) {
    TaskGraph graph = plan.graph();
    int[] order = new int[graph.tasks()];
    int[] jobs = new int[order.length];
    int[] madeIn = new int[graph.values()];
    int[] readIn = new int[graph.values()];
    int piece = 0;
    for (int position = 0; position < order.length; position++) {
      int task = plan.taskAt(position);
      boolean follows = false;
      boolean waits = position == plan.start(plan.jobOf(task));
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        follows |= madeIn[value] == piece;
        waits |= madeIn[value] != piece && readIn[value] != piece;
      }
      piece += follows && !waits ? 0 : 1;
      for (int i = 0; i < graph.readCount(task); i++) {
        readIn[graph.read(task, i)] = piece;
      }
      Arrays.fill(
          madeIn, graph.firstWrite(task), graph.firstWrite(task) + graph.writeCount(task), piece);
      order[position] = task;
      jobs[position] = piece - 1;
    }
    return Plan.unfused(graph, order).regroup(jobs);
  }

  /** The job being made. An unknown time is NaN, and so is never brief. */
  private final class Piece {
    private final TaskGraph graph;
    private final double brief;
    private final int[] importedBy;
    private int number;
    private double seconds;
    private boolean withholding;
    private double withheldSeconds;
    private double withheldBytes;

    /** The late values that its tasks after the first need, which pile up until all are there. */
    private double collectedBytes;

    private boolean empty;

    Piece(TaskGraph graph, double brief) {
      this.graph = graph;
      this.brief = brief;
      importedBy = new int[graph.values()];
    }

    boolean endsBefore(int task) {
      boolean waits = false;
      for (int i = 0; i < graph.readCount(task); i++) {
        waits |= isNewAndLate(graph.read(task, i));
      }
      return (waits && (!isBrief(seconds) || collectedBytes > MOST_WITHHELD_BYTES))
          || (withholding && !isBrief(withheldSeconds + graph.seconds(task)))
          || withheldBytes > MOST_WITHHELD_BYTES;
    }

    void startNext() {
      number++;
      withholding = false;
      seconds = 0;
      withheldSeconds = 0;
      withheldBytes = 0;
      collectedBytes = 0;
      empty = true;
    }

    void add(int task) {
      seconds += graph.seconds(task);
      withheldSeconds += withholding ? graph.seconds(task) : 0;
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        collectedBytes += !empty && isNewAndLate(value) ? bytes(value) : 0;
        importedBy[value] = number;
      }
      empty = false;
      for (int i = 0; i < graph.writeCount(task); i++) {
        int value = graph.firstWrite(task) + i;
        if (awaited.get(value)) {
          withholding = true;
          withheldBytes += bytes(value);
        }
      }
    }

    private boolean isNewAndLate(int value) {
      return late.get(value) && importedBy[value] != number;
    }

    private double bytes(int value) {
      return Double.isNaN(graph.bytes(value)) ? 0 : graph.bytes(value);
    }

    private boolean isBrief(double time) {
      return time <= brief;
    }
  }
}
