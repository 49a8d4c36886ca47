package dev.goose.schedule;

import dev.goose.program.Port;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A schedule at work on a grid. It carries values between the grid's slots and its jobs. */
final class Segment {
  final Schedule schedule;
  final Grid grid;

  /** Its place among the pass's segments, where the lowest goes first. */
  final long rank;

  private final Slots slots;
  private final Consumer<Job> onReady;
  private final JobTimes times;
  private final @Nullable Job[] unfinished;
  private int firstUnfinished;

  Segment(
      Schedule schedule, Grid grid, long rank, Slots slots, JobTimes times, Consumer<Job> onReady) {
    this.schedule = schedule;
    this.grid = grid;
    this.rank = rank;
    this.slots = slots;
    this.times = times;
    this.onReady = onReady;
    unfinished = new Job[schedule.jobs()];
  }

  /** Makes the jobs, each waiting for its imports. */
  void start() {
    Ints imports = schedule.imports.items();
    for (int index = 0; index < unfinished.length; index++) {
      Job job = new Job(this, index);
      unfinished[index] = job;
      for (int at = schedule.imports.start(index); at < schedule.imports.end(index); at += 2) {
        Port port = port(imports.get(at));
        Grid holder = grid.holderOf(port.space());
        slots.await(holder, holder.slot(port, grid.cellIn(port.space(), imports.get(at + 1))), job);
      }
      slots.countDown(job);
    }
  }

  void ready(Job job) {
    onReady.accept(job);
  }

  /** Moves a job's imports into its registers, so that it frees each straight after its use. */
  void load(Job job) {
    Ints imports = schedule.imports.items();
    job.registers = new Object[schedule.registers[job.index]];
    int register = 0;
    for (int at = schedule.imports.start(job.index);
        at < schedule.imports.end(job.index);
        at += 2) {
      Port port = port(imports.get(at));
      Grid holder = grid.holderOf(port.space());
      int cell = grid.cellIn(port.space(), imports.get(at + 1));
      job.registers[register++] = slots.take(holder, port, cell);
    }
  }

  /** Moves a finished job's exports into their slots. */
  void finish(Job job) {
    Ints exports = schedule.exports.items();
    for (int at = schedule.exports.start(job.index);
        at < schedule.exports.end(job.index);
        at += 3) {
      Object handle = Objects.requireNonNull(job.registers[exports.get(at)]);
      job.registers[exports.get(at)] = null;
      slots.write(grid, port(exports.get(at + 1)), exports.get(at + 2), handle);
    }
    unfinished[job.index] = null;
    while (firstUnfinished < unfinished.length && unfinished[firstUnfinished] == null) {
      firstUnfinished++;
    }
  }

  int firstUnfinished() {
    return firstUnfinished;
  }

  /** Returns a job, unless it has finished. */
  @Nullable Job job(int index) {
    return unfinished[index];
  }

  void noteTime(Job job, long nanos) {
    times.note(job, nanos);
  }

  private Port port(int index) {
    return schedule.program.ports().get(index);
  }
}
