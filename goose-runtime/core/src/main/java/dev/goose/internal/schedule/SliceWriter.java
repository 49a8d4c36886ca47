package dev.goose.internal.schedule;

import dev.goose.internal.program.CacheAction;
import dev.goose.internal.program.Step;
import dev.goose.internal.stage.IntList;
import dev.goose.internal.stage.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies some of a job's calls into a {@link JobSlice}. */
final class SliceWriter {
  private SliceWriter() {}

  static JobSlice next(JobCursor job, int most) {
    int[] code = job.code;
    int cursor = job.cursor();
    Map<Integer, CacheAction> callActions = new HashMap<>();
    int calls = job.actions == null ? most : decide(job, job.actions, most, callActions);
    int[] starts = new int[calls + 1];
    int[] keyStarts = new int[calls];
    IntList inputs = new IntList(4);
    BitSet known = new BitSet();
    List<Object> allKeys = new ArrayList<>();
    Map<Integer, int[]> ownGuards = new HashMap<>();
    for (int call = 0, at = cursor, before = at;
        call < calls;
        call++, before = at, at = job.next(at)) {
      Step step = job.stepAt(at);
      if (call > 0
          && code[at + 1] == code[before + 1]
          && step.order().equals(job.stepAt(before).order())) {
        keyStarts[call] = keyStarts[call - 1];
      } else {
        keyStarts[call] = allKeys.size();
        allKeys.addAll(job.keys(step, code[at + 1]));
      }
      if (!job.guards.isEmpty() && job.guards.containsKey(step.index())) {
        ownGuards.put(step.index(), job.guards.get(step.index()));
      }
      int writes = job.writesOf(at);
      starts[call + 1] = job.next(at) - cursor;
      for (int i = at + Schedule.HEADER; i < cursor + starts[call + 1]; i++) {
        int register = i < writes ? code[i] >> 1 : code[i];
        if (i < writes && !known.get(register)) {
          inputs.add(register);
        }
        if (register >= 0) {
          known.set(register);
        }
      }
    }
    int[] copy = Arrays.copyOfRange(code, cursor, cursor + starts[calls]);
    for (int call = 0; call < calls; call++) {
      copy[starts[call] + 1] = call; // Its cell becomes its position, by which its keys are found.
    }
    return new JobSlice(
        copy,
        starts,
        job.registers.length,
        inputs.toArray(),
        job.attempt(),
        allKeys,
        keyStarts,
        callActions,
        ownGuards);
  }

  /**
   * Finds the actions of the next calls, up to one that must wait for an observation among them.
   */
  private static int decide(
      JobCursor job, CallActions source, int most, Map<Integer, CacheAction> found) {
    boolean observing = false;
    int calls = 0;
    for (int at = job.cursor(); calls < most; at = job.next(at), calls++) {
      if (observing && source.isDecidedLate(job.stepAt(at))) {
        break;
      }
      CacheAction action = source.actionFor(job.stepAt(at), job.code[at + 1]);
      if (action != null) {
        found.put(calls, action);
        observing |= action instanceof CacheAction.OnValue onValue && onValue.observes();
      }
    }
    return calls;
  }
}
