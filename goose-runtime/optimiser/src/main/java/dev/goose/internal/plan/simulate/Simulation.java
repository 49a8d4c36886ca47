package dev.goose.internal.plan.simulate;

import dev.goose.internal.plan.Adjacency;
import dev.goose.internal.plan.RankSet;
import dev.goose.plan.Cluster;
import dev.goose.plan.Plan;
import dev.goose.plan.Prediction;
import dev.goose.plan.TaskGraph;
import dev.goose.plan.TimeLimit;
import dev.goose.plan.WorkerSpec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Simulates a {@link MutablePlan} on its cluster, as often as asked, and keeps the last schedule.
 * {@code Simulator} states the rules.
 */
public final class Simulation {
  private static final double HOUR = 3600;
  private static final double NEVER = Double.POSITIVE_INFINITY;

  /** The ranks of the ready jobs that fit the same pools, and all need a core or all do not. */
  private record ReadyJobs(long pools, boolean needCores, RankSet ranks) {}

  private final MutablePlan mutable;
  private final Adjacency children;
  private final Workers workers;
  private final @Nullable Permits permits;
  private final EventQueue running;
  private final int[] waiting;
  private ReadyJobs[] queues = new ReadyJobs[0];

  private final double[] start;
  private final double[] end;
  private final double[] held;
  private final int[] cause;
  private final int[] sequence;
  private int started;
  private int last;
  private double busy;

  /** Prepares to simulate a plan, in whatever state it then is. */
  public Simulation(MutablePlan mutable) {
    this.mutable = mutable;
    children = mutable.graph().index().links().children();
    workers = Workers.of(mutable);
    permits = mutable.graph().limited() ? new Permits(mutable) : null;
    running =
        new EventQueue(
            mutable.graph().hasWaits()
                ? mutable.jobs()
                : Math.min(mutable.jobs(), mutable.cluster().cores()));
    waiting = new int[mutable.jobs()];
    start = new double[mutable.jobs()];
    end = new double[mutable.jobs()];
    held = new double[mutable.jobs()];
    cause = new int[mutable.jobs()];
    sequence = new int[mutable.jobs()];
  }

  /**
   * Returns the schedule of a plan's jobs.
   *
   * @throws IllegalArgumentException naming a task or a job that no worker can run
   */
  public static Simulation of(Plan plan, Cluster cluster) {
    Simulation simulation = new Simulation(new MutablePlan(plan, cluster, 0));
    if (simulation.run() == Double.POSITIVE_INFINITY) {
      PoolFit fit = new PoolFit(plan.graph(), cluster);
      for (int job = 0; job < plan.jobs(); job++) {
        if (fit.job(plan, job) == 0) {
          String task = plan.graph().id(plan.taskAt(plan.start(job)));
          throw new IllegalArgumentException(
              "No one worker can run all the tasks that are fused with '" + task + "'");
        }
      }
      throw new IllegalArgumentException("The costs are too large to add up");
    }
    return simulation;
  }

  /** Returns the makespan, which is infinite if some job can never start. */
  public double run() {
    return run(NEVER);
  }

  /** Returns the makespan, or infinity as soon as it is sure to pass a limit. */
  public double run(double limit) {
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
      last = mutable.jobAt(running.poll());
      if (permits == null) {
        finish(last);
      } else {
        endSegment(last, now, permits);
      }
    }
  }

  /** Sums up the last schedule. */
  public Prediction prediction() {
    TaskGraph graph = mutable.graph();

    double peak = Double.NaN;
    if (graph.index().sized()) {
      StorageProfile profile = new StorageProfile(this);
      profile.follow();
      peak = profile.peak();
    }
    if (Double.isNaN(graph.totalSeconds())) {
      return new Prediction(Double.NaN, peak, Double.NaN, Double.NaN);
    }

    double workerSeconds = 0;
    double money = 0;
    for (int job = 0; job < mutable.jobs(); job++) {
      double seconds = coreSeconds(job);
      WorkerSpec spec = spec(job);
      workerSeconds += seconds;
      money += seconds / HOUR * spec.price() / spec.cores();
    }
    return new Prediction(makespan(), peak, workerSeconds, money);
  }

  /** Returns when the last job ended. */
  public double makespan() {
    return last == MutablePlan.NONE ? 0 : end[last];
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

  /** Returns the job whose end let another start, or {@link MutablePlan#NONE}. */
  public int cause(int job) {
    return cause[job];
  }

  /** Returns the sum of the durations of the jobs that held a core. */
  public double busy() {
    return busy;
  }

  /** Returns the kind of worker that a job ran on. */
  public WorkerSpec spec(int job) {
    return workers.spec(job);
  }

  /** Returns the seconds for which a job held a worker, times the cores that it held. */
  private double coreSeconds(int job) {
    return held[job] * workers.cores(job);
  }

  MutablePlan mutable() {
    return mutable;
  }

  private int reset() {
    workers.reset();
    if (permits != null) {
      permits.reset();
    }
    running.clear();
    for (ReadyJobs queue : queues) {
      queue.ranks().clear();
    }
    started = 0;
    busy = 0;
    last = MutablePlan.NONE;
    int jobs = 0;
    for (int job = 0; job < waiting.length; job++) {
      if (mutable.size(job) > 0) {
        jobs++;
        waiting[job] = mutable.blockers(job);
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
        int head = queues[queue].ranks().first();
        int found = head >= 0 && head < rank ? workers.find(mutable.jobAt(head)) : Workers.FULL;
        if (found != Workers.FULL) {
          rank = head;
          worker = found;
          from = queue;
        }
      }
      if (worker == Workers.FULL) {
        return latest;
      }
      queues[from].ranks().remove(rank);
      int job = mutable.jobAt(rank);
      if (permits == null) {
        start(job, now);
        hold(job, now, workers.occupy(worker, job));
      } else if (!beginSegment(job, worker, now, permits)) {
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
    busy += workers.needsCore(job) ? seconds : 0;
    held[job] += seconds;
    end[job] = now + seconds;
    running.add(end[job], mutable.rank(job));
  }

  /** Puts a job on a worker for its next segment, unless it must wait for a permit. */
  private boolean beginSegment(int job, int worker, double now, Permits permits) {
    boolean resumes = permits.hasBegun(job);
    double segment = permits.begin(job);
    if (segment == Permits.PARKED) {
      return false;
    }
    double whole = workers.occupy(worker, job);
    double speed = workers.spec(job).speed();
    double setUp = mutable.cluster().overheadSeconds();
    if (!resumes) {
      start(job, now);
      setUp = Math.max(setUp, whole - mutable.work(job) / speed);
    }
    hold(job, now, setUp + segment / speed);
    return true;
  }

  private void endSegment(int job, double now, Permits permits) {
    int woken = permits.end(job);
    if (woken != MutablePlan.NONE) {
      enqueue(woken);
    }
    if (permits.isDone(job)) {
      finish(job);
      return;
    }
    double segment = permits.begin(job);
    if (segment == Permits.PARKED) {
      workers.release(job);
    } else {
      hold(job, now, segment / workers.spec(job).speed());
    }
  }

  private void finish(int job) {
    workers.release(job);
    if (mutable.size(job) == 1) {
      int task = mutable.first(job);
      for (int i = children.start(task), stop = children.end(task); i < stop; i++) {
        unblock(children.at(i), 1);
      }
    } else {
      int[] exits = mutable.exits(job);
      for (int i = 0; i < exits.length; i += 2) {
        unblock(exits[i], exits[i + 1]);
      }
    }
  }

  private void unblock(int task, int parents) {
    int job = mutable.jobOf(task);
    waiting[job] -= parents;
    if (waiting[job] == 0) {
      enqueue(job);
    }
  }

  private void enqueue(int job) {
    long pools = workers.admit(job);
    boolean needsCore = workers.needsCore(job);
    int queue = 0;
    while (queue < queues.length
        && (queues[queue].pools() != pools || queues[queue].needCores() != needsCore)) {
      queue++;
    }
    if (queue == queues.length) {
      queues = Arrays.copyOf(queues, queue + 1);
      queues[queue] = new ReadyJobs(pools, needsCore, new RankSet(mutable.jobs()));
    }
    queues[queue].ranks().add(mutable.rank(job));
  }
}
