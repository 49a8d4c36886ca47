package dev.goose.plan;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Plays a {@link Draft} on its cluster, as often as asked, and keeps the last schedule.
 *
 * <p>A job may start once every job that it depends on has ended, and a free worker takes the
 * startable job that is listed first. The job holds the worker for the overhead, the time to fetch
 * each distinct value that it does not write itself, and its tasks' times. A job that waits for
 * room holds up only later jobs that fit the same pools. One that waits for a task's {@code
 * maxConcurrent} holds up none, and pays the overhead again.
 *
 * @hidden
 */
public final class Simulation {
  private static final double NEVER = Double.POSITIVE_INFINITY;

  private final Draft draft;
  private final Adjacency children;
  private final Workers workers;
  private final @Nullable Permits permits;
  private final EventQueue running;
  private final int[] waiting;
  private long[] queuePools = new long[0];
  private RankSet[] queues = new RankSet[0];

  private final double[] start;
  private final double[] end;
  private final double[] held;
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
    permits = draft.graph().limited() ? new Permits(draft) : null;
    running = new EventQueue(Math.min(draft.jobs(), draft.cluster().cores()));
    waiting = new int[draft.jobs()];
    start = new double[draft.jobs()];
    end = new double[draft.jobs()];
    held = new double[draft.jobs()];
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
      if (permits == null) {
        finish(last);
      } else {
        endLeg(last, now, permits);
      }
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

  /** Returns the seconds for which a job held a worker, times the cores that it held. */
  double coreSeconds(int job) {
    return held[job] * workers.cores(job);
  }

  Draft draft() {
    return draft;
  }

  private int reset() {
    workers.reset();
    if (permits != null) {
      permits.reset();
    }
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
      if (permits == null) {
        start(job, now);
        hold(job, now, workers.occupy(worker, job));
      } else if (!beginLeg(job, worker, now, permits)) {
        continue;
      }
      latest = end[job] > latest ? end[job] : latest;
    }
  }

  private void start(int job, double now) {
    start[job] = now;
    held[job] = 0;
    cause[job] = last;
    sequence[started++] = job;
  }

  private void hold(int job, double now, double seconds) {
    busy += seconds;
    held[job] += seconds;
    end[job] = now + seconds;
    running.add(end[job], draft.rank(job));
  }

  /** Puts a job on a worker for its next leg, unless it must wait for a permit. */
  private boolean beginLeg(int job, int worker, double now, Permits permits) {
    boolean resumes = permits.hasBegun(job);
    double leg = permits.begin(job);
    if (leg == Permits.PARKED) {
      return false;
    }
    double whole = workers.occupy(worker, job);
    double speed = workers.spec(job).speed();
    double setUp = draft.cluster().overheadSeconds();
    if (!resumes) {
      start(job, now);
      setUp = Math.max(setUp, whole - draft.work(job) / speed);
    }
    hold(job, now, setUp + leg / speed);
    return true;
  }

  private void endLeg(int job, double now, Permits permits) {
    int woken = permits.end(job);
    if (woken != Draft.NONE) {
      enqueue(woken);
    }
    if (permits.isDone(job)) {
      finish(job);
      return;
    }
    double leg = permits.begin(job);
    if (leg == Permits.PARKED) {
      workers.release(job);
    } else {
      hold(job, now, leg / workers.spec(job).speed());
    }
  }

  private void finish(int job) {
    workers.release(job);
    if (draft.size(job) == 1) {
      int task = draft.first(job);
      for (int i = children.start(task), stop = children.end(task); i < stop; i++) {
        unblock(children.at(i), 1);
      }
    } else {
      int[] exits = draft.exits(job);
      for (int i = 0; i < exits.length; i += 2) {
        unblock(exits[i], exits[i + 1]);
      }
    }
  }

  private void unblock(int task, int parents) {
    int job = draft.jobOf(task);
    waiting[job] -= parents;
    if (waiting[job] == 0) {
      enqueue(job);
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
