package dev.goose.schedule;

import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;
import dev.goose.program.Agenda;
import dev.goose.program.Operation;
import dev.goose.program.Step;
import dev.goose.schedule.Schedule.Rows;
import java.util.BitSet;

/** Compiles a plan into a {@link Schedule}, giving a dead value's register to the next. */
final class ScheduleWriter {
  private final Agenda agenda;
  private final Unrolling unrolling;
  private final Plan plan;
  private final TaskGraph graph;
  private final Rows code;
  private final Rows imports;
  private final Rows exports;
  private final int[] jobOfTask;
  private final BitSet exported = new BitSet();
  private final Ints freeRegisters = new Ints(4);

  // By value, and valid for the job being written.
  private final int[] registerOf;
  private final int[] usesLeft;

  private int registers;
  private int calls;
  private boolean gated;

  ScheduleWriter(Agenda agenda, Unrolling unrolling, Plan plan) {
    this.agenda = agenda;
    this.unrolling = unrolling;
    this.plan = plan;
    graph = unrolling.graph;
    code = new Rows(plan.jobs(), Schedule.HEADER * graph.tasks() + graph.reads() + graph.values());
    imports = new Rows(plan.jobs(), 0);
    exports = new Rows(plan.jobs(), 0);
    jobOfTask = new int[graph.tasks()];
    registerOf = new int[graph.values()];
    usesLeft = new int[graph.values()];
  }

  Schedule write() {
    findExports();
    int[] sizes = new int[plan.jobs()];
    for (int job = 0; job < sizes.length; job++) {
      registers = 0;
      freeRegisters.clear();
      writeImports(job);
      for (int position = plan.start(job); position < plan.end(job); position++) {
        writeCall(plan.taskAt(position), job);
      }
      sizes[job] = registers;
      code.endRow();
      imports.endRow();
      exports.endRow();
    }
    return new Schedule(agenda.program(), code, sizes, imports, exports, calls, gated);
  }

  private void findExports() {
    for (int job = 0; job < plan.jobs(); job++) {
      for (int position = plan.start(job); position < plan.end(job); position++) {
        jobOfTask[plan.taskAt(position)] = job;
      }
    }
    for (int task = 0; task < graph.tasks(); task++) {
      for (int i = 0; i < graph.readCount(task); i++) {
        if (isImport(graph.read(task, i), jobOfTask[task])) {
          exported.set(graph.read(task, i));
        }
      }
    }
  }

  private void writeImports(int job) {
    for (int position = plan.start(job); position < plan.end(job); position++) {
      int task = plan.taskAt(position);
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        if (usesLeft[value]++ == 0 && isImport(value, job)) {
          registerOf[value] = registers++;
          locate(value, imports);
        }
      }
    }
  }

  private void writeCall(int task, int job) {
    Step step = agenda.program().steps().get(unrolling.taskSteps.get(task));
    calls += step.operation() instanceof Operation.Call ? 1 : 0;
    gated |= Gates.mayHoldBack(step);
    Ints out = code.items();
    out.add(step.index());
    out.add(unrolling.taskCells.get(task));
    out.add(graph.readCount(task));
    for (int i = 0; i < graph.readCount(task); i++) {
      int value = graph.read(task, i);
      boolean last = --usesLeft[value] == 0 && (isImport(value, job) || !isExport(value));
      out.add(2 * registerOf[value] + (last ? 1 : 0));
      if (last) {
        freeRegisters.add(registerOf[value]);
      }
    }
    for (int i = 0; i < graph.writeCount(task); i++) {
      out.add(allocate(graph.firstWrite(task) + i));
    }
  }

  private int allocate(int value) {
    if (usesLeft[value] == 0 && !isExport(value)) {
      return -1;
    }
    registerOf[value] = freeRegisters.size() > 0 ? freeRegisters.removeLast() : registers++;
    if (isExport(value)) {
      exports.items().add(registerOf[value]);
      locate(value, exports);
    }
    return registerOf[value];
  }

  private void locate(int value, Rows rows) {
    rows.items().add(unrolling.valuePorts.get(value));
    rows.items().add(unrolling.valueCells.get(value));
  }

  private boolean isImport(int value, int job) {
    int producer = graph.producer(value);
    return producer < 0 || jobOfTask[producer] != job;
  }

  private boolean isExport(int value) {
    return graph.kept(value) || exported.get(value);
  }
}
