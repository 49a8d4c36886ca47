package dev.goose.schedule;

import dev.goose.program.Program;
import dev.goose.program.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * A stage's jobs by priority, compiled so that running them takes no look-up. Immutable, and free
 * of keys and values, so any stage of the same shape can reuse it.
 *
 * <p>A job is code for a small register machine. Its imports are loaded into the first registers.
 * Each instruction is a step, a cell, a count of arguments, the arguments, and a register for each
 * write, or -1 if nothing reads it. An argument is twice its register, plus one if it is the job's
 * last use of that value.
 */
public final class Schedule {
  static final int HEADER = 3;

  /** Rows of ints, one for each job. */
  record Rows(Ints starts, Ints items) {
    Rows(int jobs, int items) {
      this(new Ints(jobs + 1), new Ints(items));
      starts.add(0);
    }

    void endRow() {
      starts.add(items.size());
    }

    int start(int job) {
      return starts.get(job);
    }

    int end(int job) {
      return starts.get(job + 1);
    }
  }

  final Program program;
  final int[] code;
  final int[] codeStarts;
  final int[] registers;

  /** Pairs of a port and a cell that reads it. */
  final Rows imports;

  /** Triples of a register, a port and a cell. */
  final Rows exports;

  private final int calls;
  private final boolean gated;

  Schedule(
      Program program,
      Rows code,
      int[] registers,
      Rows imports,
      Rows exports,
      int calls,
      boolean gated) {
    this.program = program;
    this.code = code.items().toArray();
    this.codeStarts = code.starts().toArray();
    this.registers = registers;
    this.imports = imports;
    this.exports = exports;
    this.calls = calls;
    this.gated = gated;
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
    return steps(codeStarts[job], codeStarts[job + 1]);
  }

  /** Returns whether any step may have to wait for a permit. */
  boolean isGated() {
    return gated;
  }

  List<Step> steps(int from, int to) {
    List<Step> steps = new ArrayList<>();
    for (int at = from; at < to; at += HEADER + code[at + 2] + stepAt(at).writes().size()) {
      steps.add(stepAt(at));
    }
    return steps;
  }

  Step stepAt(int instruction) {
    return program.steps().get(code[instruction]);
  }
}
