package dev.goose.benchmarks.memory;

import dev.goose.Goose;
import dev.goose.Results;
import dev.goose.flow.Flow;
import dev.goose.flow.Output;
import dev.goose.report.StorageReport;
import java.io.IOException;
import java.util.stream.IntStream;

/** Work on some gigabytes of values. */
public enum Shape {
  /** Two passes over blocks of 20 MB, which are generated from their keys. */
  COMPUTED {
    @Override
    Answer run(Goose goose, int blocks) {
      var inputs = new Pipelines.Computed.Inputs(Blocks.keys(blocks), Blocks.LARGE);
      return Answer.of(goose, Pipelines_ComputedGraph.of(inputs), Pipelines_ComputedGraph.TOTAL);
    }
  },

  /** The same, with blocks that cannot be made again. */
  LOADED {
    @Override
    Answer run(Goose goose, int blocks) {
      var inputs = new Pipelines.Loaded.Inputs(Blocks.keys(blocks), Blocks.LARGE);
      return Answer.of(goose, Pipelines_LoadedGraph.of(inputs), Pipelines_LoadedGraph.TOTAL);
    }
  },

  /** The same, in values of 8 KB. */
  SMALL {
    @Override
    Answer run(Goose goose, int blocks) {
      var inputs = new Pipelines.Loaded.Inputs(Blocks.keys(blocks * SMALL_IN_LARGE), SMALL_LENGTH);
      return Answer.of(goose, Pipelines_LoadedGraph.of(inputs), Pipelines_LoadedGraph.TOTAL);
    }

    @Override
    double byHand(int blocks) throws IOException {
      return twoPasses(blocks * SMALL_IN_LARGE, SMALL_LENGTH);
    }
  },

  /** The same, in lists of records. Its peer spills only their prices. */
  RECORDS {
    @Override
    Answer run(Goose goose, int blocks) {
      var inputs =
          new Pipelines.Records.Inputs(Blocks.keys(blocks * LISTS_IN_LARGE), RECORDS_IN_A_LIST);
      return Answer.of(goose, Pipelines_RecordsGraph.of(inputs), Pipelines_RecordsGraph.TOTAL);
    }

    @Override
    double byHand(int blocks) throws IOException {
      return twoPasses(blocks * LISTS_IN_LARGE, RECORDS_IN_A_LIST);
    }
  },

  /** One task reads all the blocks from a map. */
  GATHER {
    @Override
    Answer run(Goose goose, int blocks) {
      var inputs = new Pipelines.Gather.Inputs(Blocks.keys(blocks));
      return Answer.of(goose, Pipelines_GatherGraph.of(inputs), Pipelines_GatherGraph.TOTAL);
    }

    @Override
    double byHand(int blocks) throws IOException {
      try (HandSpilled store = new HandSpilled(Blocks.LARGE)) {
        double unused =
            HandSpilled.sumOver(blocks, key -> store.put(key, Blocks.read(key, Blocks.LARGE))[0]);
        return IntStream.range(0, blocks).mapToDouble(key -> Blocks.sum(store.take(key))).sum();
      }
    }
  },

  /** Tiles of 320 KB are made by rows and read by columns. */
  TRANSPOSE {
    @Override
    Answer run(Goose goose, int blocks) {
      var inputs =
          new Pipelines.Transpose.Inputs(Blocks.keys(blocks), Blocks.keys(COLUMNS), TILE_LENGTH);
      return Answer.of(goose, Pipelines_TransposeGraph.of(inputs), Pipelines_TransposeGraph.TOTAL);
    }

    @Override
    double byHand(int blocks) throws IOException {
      try (HandSpilled store = new HandSpilled(TILE_LENGTH)) {
        double unused =
            HandSpilled.sumOver(
                blocks * COLUMNS,
                key -> store.put(key, Blocks.read(key / COLUMNS + key % COLUMNS, TILE_LENGTH))[0]);
        return HandSpilled.sumOver(
            COLUMNS,
            column ->
                IntStream.range(0, blocks)
                    .mapToDouble(row -> Blocks.sum(store.take(row * COLUMNS + column)))
                    .sum());
      }
    }
  };

  private static final int SMALL_LENGTH = 1024;
  private static final int SMALL_IN_LARGE = Blocks.LARGE / SMALL_LENGTH;
  private static final int COLUMNS = 64;
  private static final int TILE_LENGTH = Blocks.LARGE / COLUMNS;
  private static final int LISTS_IN_LARGE = 10;

  /** A record and its place in a list take 36 bytes. */
  private static final int RECORDS_IN_A_LIST = Blocks.LARGE * Double.BYTES / LISTS_IN_LARGE / 36;

  /** A run's result, and what it spilled. */
  record Answer(double total, StorageReport storage) {
    static <P> Answer of(Goose goose, Flow<P> flow, Output<P, Double> total) {
      Results<P> results = goose.run(flow, total, total);
      return new Answer(results.get(total), results.report().storage());
    }
  }

  /** Runs the pipeline on as much data as some blocks of 20 MB hold. */
  abstract Answer run(Goose goose, int blocks);

  /** Returns the same total, with no framework. */
  double byHand(int blocks) throws IOException {
    return twoPasses(blocks, Blocks.LARGE);
  }

  private static double twoPasses(int keys, int length) throws IOException {
    try (HandSpilled store = new HandSpilled(length)) {
      double sum =
          HandSpilled.sumOver(keys, key -> Blocks.sum(store.put(key, Blocks.read(key, length))));
      return HandSpilled.sumOver(
          keys, key -> Blocks.squaresAbout(store.take(key), sum / keys / length));
    }
  }
}
