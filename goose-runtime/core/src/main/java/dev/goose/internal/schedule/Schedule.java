package dev.goose.internal.schedule;

import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.plan.Links;
import java.util.ArrayList;
import java.util.List;

/**
 * A stage's jobs by priority, compiled so that running them takes no look-up. Immutable, and free
 * of keys and values, so any stage of the same shape can reuse it.
 *
 * <p>A job is code for a small register machine. Each instruction is a step, a cell, a count of
 * arguments, the bits of its predicted seconds as a float, the arguments, and a register for each
 * write, or -1 if nothing reads it. An argument is twice its register, plus one if it is the job's
 * last use of that value.
 */
public final class Schedule {
  // The ints in the head of an instruction, in an import and in an export.
  static final int HEADER = 4;
  static final int IMPORT = 3;
  static final int EXPORT = 5;

  final Program program;
  final Links links;
  final IntRows code;
  final int[] registers;

  /** What a job takes from other stages: a register, a port, and a cell that reads it. */
  final IntRows outerImports;

  /** What a job takes from this stage's other jobs: a register, a port and a slot. */
  final IntRows innerImports;

  /**
   * What a job gives: a register, a port, a slot, the inner imports of it, and where it is made.
   */
  final IntRows exports;

  int calls;
  boolean needsPermits;

  Schedule(Program program, Links links, int jobs, int codeLength, int crossings) {
    this.program = program;
    this.links = links;
    code = new IntRows(jobs, codeLength);
    registers = new int[jobs];
    outerImports = new IntRows(jobs, 0);
    innerImports = new IntRows(jobs, IMPORT * crossings);
    exports = new IntRows(jobs, EXPORT * crossings);
  }

  /** Returns the number of jobs. */
  public int jobs() {
    return registers.length;
  }

  /** Returns how many calls of the user's tasks there are. */
  public int calls() {
    return calls;
  }

  /** Returns a job's steps in running order. */
  public List<Step> steps(int job) {
    return steps(code.start(job), code.end(job));
  }

  /** Returns whether any step may have to wait for a permit. */
  boolean needsPermits() {
    return needsPermits;
  }

  List<Step> steps(int from, int to) {
    List<Step> steps = new ArrayList<>();
    for (int at = from; at < to; at += HEADER + code.get(at + 2) + stepAt(at).writes().size()) {
      steps.add(stepAt(at));
    }
    return steps;
  }

  Step stepAt(int instruction) {
    return program.steps().get(code.get(instruction));
  }
}
