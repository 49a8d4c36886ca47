package dev.goose.internal.stage;

import dev.goose.internal.plan.Links;
import dev.goose.internal.program.Guards;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import java.util.ArrayList;
import java.util.BitSet;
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
  public static final int HEADER = 4;
  public static final int IMPORT = 3;
  public static final int EXPORT = 5;

  public final Program program;
  public final Guards guards;
  public final Links links;
  public final IntRows code;
  public final int[] registers;

  /** What a job takes from other stages: a register, a port, and a cell that reads it. */
  public final IntRows outerImports;

  /** What a job takes from this stage's other jobs: a register, a port and a slot. */
  public final IntRows innerImports;

  /**
   * What a job gives: a register, a port, a slot, the inner imports of it, and where it is made.
   */
  public final IntRows exports;

  /** The jobs that hold no core. Each is one call. */
  final BitSet waits = new BitSet();

  int calls;
  boolean needsPermits;
  boolean hasNeeds;

  Schedule(Program program, Guards guards, Links links, int jobs, int codeLength, int crossings) {
    this.program = program;
    this.guards = guards;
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

  /** Returns a job's calls in running order, decoded. */
  public List<StageCall> decode(int job) {
    StageCall.Read[] values = new StageCall.Read[registers[job]];
    for (IntRows imports : List.of(outerImports, innerImports)) {
      for (int at = imports.start(job); at < imports.end(job); at += IMPORT) {
        Port port = program.ports().get(imports.get(at + 1));
        int place = imports.get(at + 2);
        values[imports.get(at)] = StageCall.Read.at(port, place, imports.equals(innerImports));
      }
    }
    List<StageCall> calls = new ArrayList<>();
    for (int at = code.start(job); at < code.end(job); ) {
      Step step = stepAt(at);
      int cell = code.get(at + 1);
      int arguments = code.get(at + 2);
      // By way of text, so that 0.1f does not become 0.10000000149.
      double seconds = Double.parseDouble(Float.toString(Float.intBitsToFloat(code.get(at + 3))));
      at += HEADER;
      List<StageCall.Read> reads = new ArrayList<>(arguments);
      while (reads.size() < arguments) {
        reads.add(values[code.get(at++) / 2]);
      }
      for (Port port : step.writes()) {
        int register = code.get(at++);
        if (register >= 0) {
          values[register] = new StageCall.Read(port, cell);
        }
      }
      calls.add(new StageCall(step, cell, seconds, reads));
    }
    return calls;
  }

  /** Returns the seconds that the plan allowed for a job's calls, or NaN. */
  public double predictedSeconds(int job) {
    double seconds = 0;
    for (int at = code.start(job); at < code.end(job); at = next(at)) {
      seconds += Float.intBitsToFloat(code.get(at + 3));
    }
    return seconds;
  }

  /** Returns whether a job is one call that holds no core. */
  public boolean waits(int job) {
    return waits.get(job);
  }

  /** Returns whether any step needs more than a core, or has a limit. */
  public boolean hasNeeds() {
    return hasNeeds;
  }

  /** Returns whether any step may have to wait for a permit. */
  public boolean needsPermits() {
    return needsPermits;
  }

  /** Returns the steps of the instructions between two places in the code. */
  public List<Step> steps(int from, int to) {
    List<Step> steps = new ArrayList<>();
    for (int at = from; at < to; at = next(at)) {
      steps.add(stepAt(at));
    }
    return steps;
  }

  public Step stepAt(int instruction) {
    return program.steps().get(code.get(instruction));
  }

  private int next(int instruction) {
    return instruction + HEADER + code.get(instruction + 2) + stepAt(instruction).writes().size();
  }
}
