package dev.goose.plan;

/**
 * Follows storage through a {@link Simulation} whose jobs hold their tasks in running order. A
 * task's outputs count from its start, and a value goes when its last reader ends, inside a job
 * too. Each start of a task is a <i>moment</i>, and moments are numbered from 0.
 *
 * @hidden
 */
public final class StorageProfile {
  private final Simulation simulation;
  private final Draft draft;
  private final Wiring wiring;
  private final EventQueue running;
  private final int[] unread;
  private final int[] freedAt;
  private final int[] taskAt;
  private final double[] aliveAt;
  private int moments;
  private double alive;
  private int peakMoment;

  /** Prepares to follow whatever schedule the simulation then holds. */
  public StorageProfile(Simulation simulation) {
    this.simulation = simulation;
    draft = simulation.draft();
    TaskGraph graph = draft.graph();
    wiring = graph.wiring();
    running = new EventQueue(draft.jobs());
    unread = new int[graph.values()];
    freedAt = new int[graph.values()];
    taskAt = new int[graph.tasks()];
    aliveAt = new double[graph.tasks()];
  }

  /** Follows the last schedule, which must be whole. */
  public void follow() {
    for (int value = 0; value < unread.length; value++) {
      unread[value] = wiring.readers().count(value);
    }
    moments = 0;
    alive = 0;
    peakMoment = 0;
    for (int i = 0; i < simulation.started(); i++) {
      int job = simulation.startedAt(i);
      advanceTo(simulation.start(job));
      begin(draft.first(job), simulation.end(job) - draft.work(job) / simulation.spec(job).speed());
    }
    advanceTo(Double.POSITIVE_INFINITY);
  }

  /** Returns the most bytes that are alive at once. */
  public double peak() {
    return moments == 0 ? 0 : aliveAt[peakMoment];
  }

  /** Returns the first moment of the peak. */
  public int peakMoment() {
    return peakMoment;
  }

  /** Returns the task that starts at a moment. */
  public int taskAt(int moment) {
    return taskAt[moment];
  }

  /** Returns the bytes that are alive at a moment. */
  public double aliveAt(int moment) {
    return aliveAt[moment];
  }

  /** Returns whether a value's last reader, if it has any, ended before a moment. */
  public boolean freedBy(int value, int moment) {
    return !draft.graph().kept(value) && freedAt[value] <= moment;
  }

  private void begin(int task, double now) {
    alive += wiring.written(task);
    taskAt[moments] = task;
    aliveAt[moments] = alive;
    peakMoment = alive > aliveAt[peakMoment] ? moments : peakMoment;
    moments++;
    int job = draft.jobOf(task);
    double end = simulation.end(job);
    if (draft.next(task) != Draft.NONE) {
      // Rounding must not carry a task past its job, or a reader would start before it ended.
      end = Math.min(end, now + draft.seconds(task) / simulation.spec(job).speed());
    }
    running.add(end, task);
  }

  private void advanceTo(double time) {
    Adjacency uses = wiring.uses();
    while (!running.isEmpty() && running.nextTime() <= time) {
      double now = running.nextTime();
      int task = running.poll();
      for (int i = uses.start(task); i < uses.end(task); i++) {
        if (--unread[uses.at(i)] == 0) {
          alive -= wiring.reclaimed(uses.at(i));
          freedAt[uses.at(i)] = moments;
        }
      }
      if (draft.next(task) != Draft.NONE) {
        begin(draft.next(task), now);
      }
    }
  }
}
