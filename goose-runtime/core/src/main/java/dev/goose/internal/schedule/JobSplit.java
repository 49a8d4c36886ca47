package dev.goose.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.goose.internal.program.Port;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.CallGraph;
import dev.goose.internal.stage.IntList;
import dev.goose.internal.stage.IntRows;
import dev.goose.internal.stage.Schedule;
import dev.goose.internal.stage.ScheduleWriter;
import dev.goose.internal.store.Handle;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Divides a job, so that none of its calls waits for anything that it does not read. If the job is
 * running, its current call stays with the runner. The other calls become a schedule of their own,
 * to which all that the job holds is handed through the grid's slots.
 */
final class JobSplit {
  /** Where a register's value belongs: its port, and a cell of the job's grid that reads it. */
  private record Home(Port port, int cell) {}

  private final ScheduledJob job;
  private final Schedule schedule;
  private final Grid grid;
  private final JobCursor calls;
  private final int[] code;

  /** The homes of the values that the registers hold now, before the running call has written. */
  private final @Nullable Home[] held;

  /** The slots of the values that others expect of the job. */
  final BitSet exported = new BitSet();

  JobSplit(ScheduledJob job, JobCursor calls) {
    this.job = job;
    schedule = job.stage.schedule;
    grid = job.stage.grid;
    this.calls = calls;
    code = schedule.code.backing();
    held = new Home[calls.registers.length];
    IntRows outer = schedule.outerImports;
    for (int at = outer.start(job.index); at < outer.end(job.index); at += Schedule.IMPORT) {
      held[outer.get(at)] = new Home(portAt(outer.get(at + 1)), outer.get(at + 2));
    }
    IntRows inner = schedule.innerImports;
    for (int at = inner.start(job.index); at < inner.end(job.index); at += Schedule.IMPORT) {
      held[inner.get(at)] = new Home(portAt(inner.get(at + 1)), grid.cellAt(inner.get(at + 2)));
    }
    for (int at = schedule.code.start(job.index); at < calls.cursor(); at = calls.next(at)) {
      noteWrites(at, held);
    }
    IntRows exports = schedule.exports;
    for (int at = exports.start(job.index); at < exports.end(job.index); at += Schedule.EXPORT) {
      exported.set(exports.get(at + 2));
    }
  }

  /**
   * Returns the calls that are to move. One joins the job of those that it reads, if that is all
   * that it waits for.
   */
  Schedule rest() {
    CallGraph all = graphOfRest();
    TaskGraph graph = all.graph();
    int[] jobs = new int[graph.tasks()];
    for (int task = 0; task < jobs.length; task++) {
      int follows = -1;
      boolean cut = false;
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        int producer = graph.producer(value);
        cut |= producer < 0 ? isAwaited(all, value) : follows >= 0 && follows != jobs[producer];
        follows = producer < 0 ? follows : jobs[producer];
      }
      jobs[task] = cut || follows < 0 ? task : follows;
    }
    return new ScheduleWriter(
            schedule.program, schedule.guards, all, Plan.unfused(graph).regroup(jobs))
        .write();
  }

  /**
   * Puts in their slots the values that the job holds, once their new readers have been counted,
   * and leaves it only the running call. One that has not started lets go of its slots.
   */
  void handOver(Slots slots) {
    IntRows exports = schedule.exports;
    for (int at = exports.start(job.index); at < exports.end(job.index); at += Schedule.EXPORT) {
      grid.readers[exports.get(at + 2)] += exports.get(at + 3);
    }
    for (int register = 0; register < held.length; register++) {
      Object handle = calls.registers[register];
      Home home = held[register];
      if (home != null) {
        Port port = home.port();
        Grid holder = grid.holderOf(port.space());
        int slot = holder.slot(port, grid.cellIn(port.space(), home.cell()));
        if (!job.isLoaded()) {
          slots.release(holder, slot);
        } else if (handle != null && holder.handles[slot] == null) {
          Handle.retain(handle);
          slots.write(holder, port.index(), slot, handle, 0);
        }
      }
    }
    if (job.isLoaded()) {
      calls.keepOnlyNextCall();
      job.keptCell = calls.cell();
    }
  }

  private CallGraph graphOfRest() {
    TaskGraph.Builder builder = TaskGraph.builder();
    IntList steps = new IntList(4);
    IntList cells = new IntList(4);
    IntList ports = new IntList(4);
    IntList places = new IntList(4);
    @Nullable Home[] homes = held.clone();
    int first = calls.cursor();
    if (job.isLoaded()) {
      noteWrites(first, homes);
      first = calls.next(first);
    }
    int[] values = new int[homes.length];
    Arrays.fill(values, -1);
    for (int at = first; at < calls.end(); at = calls.next(at)) {
      Step step = schedule.stepAt(at);
      int cell = code[at + 1];
      int writes = calls.writesOf(at);
      for (int i = at + Schedule.HEADER; i < writes; i++) {
        if (values[code[i] >> 1] < 0) {
          Home home = requireNonNull(homes[code[i] >> 1]);
          values[code[i] >> 1] = builder.input(Double.NaN);
          ports.add(home.port().index());
          places.add(home.cell());
        }
      }
      builder.task(step.name(), Float.intBitsToFloat(code[at + 3]), step.policy().needs());
      steps.add(step.index());
      cells.add(cell);
      for (int i = at + Schedule.HEADER; i < writes; i++) {
        builder.reads(values[code[i] >> 1]);
      }
      for (int i = 0; i < step.writes().size(); i++) {
        int slot = grid.slot(step.writes().get(i), cell);
        int value = builder.writes(Double.NaN, exported.get(slot));
        ports.add(step.writes().get(i).index());
        places.add(slot);
        if (code[writes + i] >= 0) {
          values[code[writes + i]] = value;
        }
      }
    }
    return new CallGraph(builder.build(), steps, cells, ports, places);
  }

  /** Returns whether a value from outside the rest is yet to be made. */
  private boolean isAwaited(CallGraph rest, int value) {
    Port port = portAt(rest.valuePorts().get(value));
    int cell = rest.valuePlaces().get(value);
    if (job.isLoaded()) {
      return cell == calls.cell() && calls.step().writes().contains(port);
    }
    Grid holder = grid.holderOf(port.space());
    return holder.handles[holder.slot(port, grid.cellIn(port.space(), cell))] == null;
  }

  private void noteWrites(int instruction, @Nullable Home[] homes) {
    List<Port> ports = schedule.stepAt(instruction).writes();
    for (int i = 0; i < ports.size(); i++) {
      int register = code[calls.writesOf(instruction) + i];
      if (register >= 0) {
        homes[register] = new Home(ports.get(i), code[instruction + 1]);
      }
    }
  }

  private Port portAt(int index) {
    return schedule.program.ports().get(index);
  }
}
