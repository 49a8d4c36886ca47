package dev.goose.plan;

import java.util.Arrays;

/**
 * Plays a {@link Draft} on its cluster, as often as asked, and keeps the last schedule.
 *
 * <p>A job may start once every job that it depends on has ended, and a free worker takes the
 * startable job that is listed first. The job holds the worker for the overhead, the time to fetch
 * each distinct value that it does not write itself, and its tasks' times. A job that waits for
 * room holds up only later jobs that fit the same pools.
 */
public final class Simulation {
  private static final double NEVER = Double.POSITIVE_INFINITY;

  private final Draft draft;
  private final Adjacency children;
  private final Workers workers;
  private final EventQueue running;
  private final int[] waiting;
  private long[] queuePools = new long[0];
  private RankSet[] queues = new RankSet[0];

  private final double[] start;
  private final double[] end;
  private final int[] cause;
  private final int[] sequence;
  private int started;
  private int last;
  private double busy;

  /** Prepares to play a draft, in whatever state it then is. */
  public Simulation(Draft draft) {
    this.draft = draft;
    children = draft.graph().wiring().links().children();
    workers = Workers.of(draft);
    running = new EventQueue(Math.min(draft.jobs(), draft.cluster().cores()));
    waiting = new int[draft.jobs()];
    start = new double[draft.jobs()];
    end = new double[draft.jobs()];
    cause = new int[draft.jobs()];
    sequence = new int[draft.jobs()];
  }

  /** Returns the makespan, which is infinite if some job can never start. */
  public double play() {
    return play(NEVER);
  }

  /** Returns the makespan, or infinity as soon as it is sure to pass a limit. */
  public double play(double limit) {
    TimeLimit.check();
    int jobs = reset();
    double now = 0;
    while (true) {
      if (dispatch(now) > limit) {
        return NEVER;
      } else if (running.isEmpty()) {
        return started == jobs ? now : NEVER;
      }
      now = running.nextTime();
      last = draft.jobAt(running.poll());
      finish(last);
    }
  }

  /** Returns when the last job ended. */
  public double makespan() {
    return last == Draft.NONE ? 0 : end[last];
  }

  /** Returns how many jobs started. */
  public int started() {
    return started;
  }

  /** Returns the {@code i}th job to start. */
  public int startedAt(int i) {
    return sequence[i];
  }

  /** Returns when a job started. */
  public double start(int job) {
    return start[job];
  }

  /** Returns when a job ended. */
  public double end(int job) {
    return end[job];
  }

  /** Returns the last job to end. */
  public int last() {
    return last;
  }

  /** Returns the job whose end let another start, or {@link Draft#NONE}. */
  public int cause(int job) {
    return cause[job];
  }

  /** Returns the sum of the jobs' durations. */
  public double busy() {
    return busy;
  }

  /** Returns the kind of worker that a job ran on. */
  public WorkerSpec spec(int job) {
    return workers.spec(job);
  }

  /** Returns how many cores a job held. */
  public int cores(int job) {
    return workers.cores(job);
  }

  Draft draft() {
    return draft;
  }

  private int reset() {
    workers.reset();
    running.clear();
    for (RankSet queue : queues) {
      queue.clear();
    }
    started = 0;
    busy = 0;
    last = Draft.NONE;
    int jobs = 0;
    for (int job = 0; job < waiting.length; job++) {
      if (draft.size(job) > 0) {
        jobs++;
        waiting[job] = draft.blockers(job);
        if (waiting[job] == 0) {
          enqueue(job);
        }
      }
    }
    return jobs;
  }

  /** Starts every job that can start now, and returns when the last of them will end. */
  private double dispatch(double now) {
    double latest = now;
    while (true) {
      int rank = Integer.MAX_VALUE;
      int worker = Workers.FULL;
      int from = 0;
      for (int queue = 0; queue < queues.length; queue++) {
        int head = queues[queue].first();
        int found = head >= 0 && head < rank ? workers.find(draft.jobAt(head)) : Workers.FULL;
        if (found != Workers.FULL) {
          rank = head;
          worker = found;
          from = queue;
        }
      }
      if (worker == Workers.FULL) {
        return latest;
      }
      queues[from].remove(rank);
      int job = draft.jobAt(rank);
      double duration = workers.occupy(worker, job);
      busy += duration;
      start[job] = now;
      end[job] = now + duration;
      cause[job] = last;
      sequence[started++] = job;
      running.add(end[job], rank);
      latest = end[job] > latest ? end[job] : latest;
    }
  }

  private void finish(int job) {
    workers.release(job);
    for (int task = draft.first(job); task != Draft.NONE; task = draft.next(task)) {
      for (int i = children.start(task), stop = children.end(task); i < stop; i++) {
        int other = draft.jobOf(children.at(i));
        if (other != job && --waiting[other] == 0) {
          enqueue(other);
        }
      }
    }
  }

  private void enqueue(int job) {
    long pools = workers.admit(job);
    int queue = 0;
    while (queue < queues.length && queuePools[queue] != pools) {
      queue++;
    }
    if (queue == queues.length) {
      queuePools = Arrays.copyOf(queuePools, queue + 1);
      queues = Arrays.copyOf(queues, queue + 1);
      queuePools[queue] = pools;
      queues[queue] = new RankSet(draft.jobs());
    }
    queues[queue].add(draft.rank(job));
  }
}
