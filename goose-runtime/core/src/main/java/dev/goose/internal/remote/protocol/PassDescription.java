package dev.goose.internal.remote.protocol;

import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.execute.Demands;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.execute.TaskCosts;
import dev.goose.internal.program.Program;
import dev.goose.internal.storage.StorageOptions;
import java.util.BitSet;

/**
 * What a worker needs to know of a pass.
 *
 * @param critical the steps whose failure ends the pass
 * @param stepsToCome the steps of this pass and of those that the expected outputs will need
 * @param requested the ports that the caller wants or is expected to
 */
public record PassDescription(
    BitSet critical,
    BitSet stepsToCome,
    BitSet requested,
    TaskCosts typical,
    RunContext.Options options,
    long storageBudget,
    boolean pruning,
    double spillChance) {

  public static PassDescription of(Pass pass) {
    BitSet critical = new BitSet();
    pass.culled()
        .steps()
        .forEach(step -> critical.set(step.index(), !pass.culled().tolerates(step)));
    StorageOptions storage = pass.run().scratch().options();
    return new PassDescription(
        critical,
        pass.context().demands().steps(),
        pass.context().demands().requested(),
        pass.context().typical(),
        pass.run().options(),
        storage.budget(),
        storage.pruning(),
        storage.spillChance());
  }

  /** Returns who is still to read each port. */
  public Demands demands(Program program) {
    return new Demands(program, stepsToCome, requested, new BitSet());
  }
}
