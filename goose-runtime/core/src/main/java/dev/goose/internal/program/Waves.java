package dev.goose.internal.program;

import java.util.Arrays;
import java.util.List;

/** Gives each step of a pass a wave, such that it reads other spaces only in earlier waves. */
public final class Waves {
  private static final int UNBOUNDED = Integer.MAX_VALUE;

  private final List<Step> steps;
  private final CachedSteps cachedSteps;
  private final int[] waves;

  public Waves(Program program, List<Step> steps, CachedSteps cachedSteps) {
    this.steps = steps;
    this.cachedSteps = cachedSteps;
    waves = new int[program.steps().size()];
    if (program.fansOut()) {
      steps.forEach(step -> waves[step.index()] = earliest(step));
      postponeSources();
    }
  }

  public int of(Step step) {
    return waves[step.index()];
  }

  /** Returns whether a step reads a port from within its own stage. */
  public boolean areTogether(Step reader, Port port) {
    return of(port.step()) == of(reader) && port.space().equals(reader.space());
  }

  private int earliest(Step step) {
    int wave = 0;
    for (int i = 0; i < step.order().size(); i++) {
      wave = Math.max(wave, of(step.order().get(i).keys().step()) + 1);
    }
    List<Port> reads = cachedSteps.reads(step);
    for (int i = 0; i < reads.size(); i++) {
      Port port = reads.get(i);
      boolean crosses = step.gathers() || !port.space().equals(step.space());
      wave = Math.max(wave, of(port.step()) + (crosses ? 1 : 0));
    }
    return wave;
  }

  /**
   * Moves each connected group of mapped steps that starts from keys alone to the wave of its first
   * reader. Left early, it would make a value for every key before any could be used.
   */
  private void postponeSources() {
    int[] leaders = groups();
    int[] latest = new int[waves.length];
    Arrays.fill(latest, UNBOUNDED);
    for (Step step : steps) {
      int own = leaders[step.index()];
      if (step.space().isRoot()
          || !(step.operation() instanceof Operation.OnWorker)
          || step.operation() instanceof Operation.TakeKeys) {
        latest[own] = of(step);
      }
      for (Port port : cachedSteps.reads(step)) {
        Step source = port.step();
        int other = leaders[source.index()];
        if (other != own && !(source.operation() instanceof Operation.Key)) {
          boolean paired = port.space().equals(step.space()) && !step.gathers();
          latest[other] = Math.min(latest[other], of(paired ? step : source));
          if (port.space().isLevelWith(step.space())) {
            latest[own] = of(step); // It would only keep that value waiting instead.
          }
        }
      }
    }
    for (Step step : steps) {
      int wave = latest[leaders[step.index()]];
      waves[step.index()] = wave == UNBOUNDED ? of(step) : wave;
    }
  }

  /** Returns, for each step, the first of those in its stage that it is connected with. */
  private int[] groups() {
    int[] leaders = new int[waves.length];
    Arrays.setAll(leaders, step -> step);
    for (Step step : steps) {
      for (Port port : cachedSteps.reads(step)) {
        if (areTogether(step, port) && !(port.step().operation() instanceof Operation.Key)) {
          int one = leader(leaders, step.index());
          int other = leader(leaders, port.step().index());
          leaders[Math.max(one, other)] = Math.min(one, other);
        }
      }
    }
    Arrays.setAll(leaders, step -> leader(leaders, step));
    return leaders;
  }

  private static int leader(int[] leaders, int step) {
    int at = step;
    while (leaders[at] != at) {
      leaders[at] = leaders[leaders[at]];
      at = leaders[at];
    }
    return at;
  }
}
