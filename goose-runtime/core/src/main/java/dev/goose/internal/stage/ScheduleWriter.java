package dev.goose.internal.stage;

import dev.goose.graph.Needs;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.plan.Plan;
import dev.goose.plan.TaskGraph;

/** Compiles a plan into a {@link Schedule}, giving a dead value's register to the next. */
public final class ScheduleWriter {
  private final CallGraph calls;
  private final Plan plan;
  private final TaskGraph graph;
  private final Schedule out;
  private final IntList freeRegisters = new IntList(4);

  /** How many jobs other than its producer's read each value. */
  private final int[] importers;

  // By value, and valid for the job being written.
  private final int[] registerOf;
  private final int[] usesLeft;

  public ScheduleWriter(Program program, Guards guards, CallGraph calls, Plan plan) {
    this.calls = calls;
    this.plan = plan;
    graph = calls.graph();
    int codeLength = Schedule.HEADER * graph.tasks() + graph.reads() + graph.values();
    importers = countImporters(plan);
    int crossings = 0;
    for (int value = 0; value < importers.length; value++) {
      crossings += importers[value] > 0 && graph.producer(value) >= 0 ? 1 : 0;
    }
    out = new Schedule(program, guards, plan.links(), plan.jobs(), codeLength, crossings);
    registerOf = new int[graph.values()];
    usesLeft = new int[graph.values()];
  }

  public Schedule write() {
    for (int job = 0; job < plan.jobs(); job++) {
      freeRegisters.clear();
      writeImports(job);
      for (int position = plan.start(job); position < plan.end(job); position++) {
        writeCall(plan.taskAt(position), job);
      }
      out.code.endRow();
      out.outerImports.endRow();
      out.innerImports.endRow();
      out.exports.endRow();
    }
    return out;
  }

  private static int[] countImporters(Plan plan) {
    TaskGraph graph = plan.graph();
    int[] importers = new int[graph.values()];
    int[] countedFor = new int[graph.values()];
    for (int position = 0; position < graph.tasks(); position++) {
      int task = plan.taskAt(position);
      int job = plan.jobOf(task);
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        if (countedFor[value] != job + 1 && isImport(plan, value, job)) {
          countedFor[value] = job + 1;
          importers[value]++;
        }
      }
    }
    return importers;
  }

  private void writeImports(int job) {
    for (int position = plan.start(job); position < plan.end(job); position++) {
      int task = plan.taskAt(position);
      for (int i = 0; i < graph.readCount(task); i++) {
        int value = graph.read(task, i);
        if (usesLeft[value]++ == 0 && isImport(plan, value, job)) {
          registerOf[value] = out.registers[job]++;
          locate(value, graph.producer(value) < 0 ? out.outerImports : out.innerImports);
        }
      }
    }
  }

  private void writeCall(int task, int job) {
    Step step = out.program.steps().get(calls.taskSteps().get(task));
    out.calls += step.operation() instanceof Operation.Call ? 1 : 0;
    if (step.needsPermits()) {
      out.needsPermits = true;
      out.hasNeeds |= !step.policy().needs().equals(Needs.DEFAULT);
    }
    if (graph.needs(task).waits()) {
      out.waits.set(job);
    }
    out.code.add(step.index());
    out.code.add(calls.taskCells().get(task));
    out.code.add(graph.readCount(task));
    out.code.add(Float.floatToRawIntBits((float) graph.seconds(task)));
    for (int i = 0; i < graph.readCount(task); i++) {
      int value = graph.read(task, i);
      boolean last = --usesLeft[value] == 0 && (isImport(plan, value, job) || !isExport(value));
      out.code.add(2 * registerOf[value] + (last ? 1 : 0));
      if (last) {
        freeRegisters.add(registerOf[value]);
      }
    }
    for (int i = 0; i < graph.writeCount(task); i++) {
      out.code.add(allocate(graph.firstWrite(task) + i, job));
    }
  }

  private int allocate(int value, int job) {
    if (usesLeft[value] == 0 && !isExport(value)) {
      return -1;
    }
    registerOf[value] =
        freeRegisters.size() > 0 ? freeRegisters.removeLast() : out.registers[job]++;
    if (isExport(value)) {
      locate(value, out.exports);
      out.exports.add(importers[value]);
      out.exports.add(out.code.size());
    }
    return registerOf[value];
  }

  private void locate(int value, IntRows rows) {
    rows.add(registerOf[value]);
    rows.add(calls.valuePorts().get(value));
    rows.add(calls.valuePlaces().get(value));
  }

  private static boolean isImport(Plan plan, int value, int job) {
    int producer = plan.graph().producer(value);
    return producer < 0 || plan.jobOf(producer) != job;
  }

  private boolean isExport(int value) {
    return graph.kept(value) || importers[value] > 0;
  }
}
