package dev.goose.internal.plan.simulate;

/**
 * Finds the first of many machines that has room for a job. It is a binary tree in which each node
 * holds the most of everything that any machine beneath it offers, so that full ones are skipped.
 */
final class CapacityTree {
  private final int leaves;
  private final long[] pools;
  private final int[] cores;
  private final long[] memory;
  private final int[] gpus;

  /** Amounts that a job asks for or a machine offers, and the pools in question as bits. */
  record Capacity(long pools, int cores, long memory, int gpus) {
    static final Capacity NONE = new Capacity(0, 0, 0, 0);
  }

  CapacityTree(int machines) {
    leaves = Integer.highestOneBit(Math.max(1, 2 * machines - 1));
    pools = new long[2 * leaves];
    cores = new int[2 * leaves];
    memory = new long[2 * leaves];
    gpus = new int[2 * leaves];
  }

  void offer(int machine, Capacity room) {
    int node = leaves + machine;
    pools[node] = room.pools();
    cores[node] = room.cores();
    memory[node] = room.memory();
    gpus[node] = room.gpus();
    for (node /= 2; node > 0; node /= 2) {
      pools[node] = pools[2 * node] | pools[2 * node + 1];
      cores[node] = Math.max(cores[2 * node], cores[2 * node + 1]);
      memory[node] = Math.max(memory[2 * node], memory[2 * node + 1]);
      gpus[node] = Math.max(gpus[2 * node], gpus[2 * node + 1]);
    }
  }

  boolean hasRoom(int machine, Capacity wanted) {
    return covers(leaves + machine, wanted);
  }

  /** Returns the first machine with room, or {@link Workers#FULL}. */
  int first(Capacity wanted) {
    return first(1, wanted);
  }

  private int first(int node, Capacity wanted) {
    if (!covers(node, wanted)) {
      return Workers.FULL;
    } else if (node >= leaves) {
      return node - leaves;
    }
    int found = first(2 * node, wanted);
    return found == Workers.FULL ? first(2 * node + 1, wanted) : found;
  }

  private boolean covers(int node, Capacity wanted) {
    return (pools[node] & wanted.pools()) != 0
        && cores[node] >= wanted.cores()
        && memory[node] >= wanted.memory()
        && gpus[node] >= wanted.gpus();
  }
}
