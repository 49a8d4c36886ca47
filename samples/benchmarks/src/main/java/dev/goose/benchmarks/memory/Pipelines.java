package dev.goose.benchmarks.memory;

import dev.goose.annotations.Each;
import dev.goose.annotations.Pipeline;
import dev.goose.annotations.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Pipelines whose values are needed again after all have been made. Each ends in {@code total}. */
interface Pipelines {
  /** Two passes over blocks that can be computed again. */
  @Pipeline
  interface Computed {
    record Inputs(List<Integer> keys, int length) {}

    @Task
    static double[] block(@Each("keys") int key, int length) {
      return Blocks.generate(key, length);
    }

    @Task
    static double sum(@Each double[] block) {
      return Blocks.sum(block);
    }

    @Task
    static double mean(Map<Integer, Double> sum, int length) {
      return Blocks.sum(sum.values()) / sum.size() / length;
    }

    @Task
    static double squares(@Each double[] block, double mean) {
      return Blocks.squaresAbout(block, mean);
    }

    @Task
    static double total(Map<Integer, Double> squares) {
      return Blocks.sum(squares.values());
    }
  }

  /** The same over blocks that cannot. */
  @Pipeline
  interface Loaded {
    record Inputs(List<Integer> keys, int length) {}

    @Task
    static double[] block(@Each("keys") int key, int length) {
      return Blocks.read(key, length);
    }

    @Task
    static double sum(@Each double[] block) {
      return Blocks.sum(block);
    }

    @Task
    static double mean(Map<Integer, Double> sum, int length) {
      return Blocks.sum(sum.values()) / sum.size() / length;
    }

    @Task
    static double squares(@Each double[] block, double mean) {
      return Blocks.squaresAbout(block, mean);
    }

    @Task
    static double total(Map<Integer, Double> squares) {
      return Blocks.sum(squares.values());
    }
  }

  /** One task reads every block. */
  @Pipeline
  interface Gather {
    record Inputs(List<Integer> keys) {}

    @Task
    static double[] block(@Each("keys") int key) {
      return Blocks.read(key, Blocks.LARGE);
    }

    @Task
    static double total(Map<Integer, double[]> block) {
      return block.values().stream().mapToDouble(Blocks::sum).sum();
    }
  }

  /** Tiles are made row by row, and read column by column. */
  @Pipeline
  interface Transpose {
    record Inputs(List<Integer> rows, List<Integer> columns, int length) {}

    @Task(cross = true)
    static double[] tile(@Each("rows") int row, @Each("columns") int column, int length) {
      return Blocks.read(row + column, length);
    }

    @Task
    static double column(@Each("columns") int key, Map<Integer, Map<Integer, double[]>> tile) {
      return tile.values().stream()
          .mapToDouble(row -> Blocks.sum(Objects.requireNonNull(row.get(key))))
          .sum();
    }

    @Task
    static double total(Map<Integer, Double> column) {
      return Blocks.sum(column.values());
    }
  }

  /** Two passes over lists of records. */
  @Pipeline
  interface Records {
    record Inputs(List<Integer> keys, int length) {}

    record Trade(long time, double price, int size) {}

    @Task
    static List<Trade> trades(@Each("keys") int key, int length) {
      List<Trade> trades = new ArrayList<>(length);
      for (double price : Blocks.read(key, length)) {
        trades.add(new Trade(trades.size(), price, key));
      }
      return trades;
    }

    @Task
    static double sum(@Each List<Trade> trades) {
      return trades.stream().mapToDouble(Trade::price).sum();
    }

    @Task
    static double mean(Map<Integer, Double> sum, int length) {
      return Blocks.sum(sum.values()) / sum.size() / length;
    }

    @Task
    static double squares(@Each List<Trade> trades, double mean) {
      return trades.stream().mapToDouble(trade -> Math.pow(trade.price() - mean, 2)).sum();
    }

    @Task
    static double total(Map<Integer, Double> squares) {
      return Blocks.sum(squares.values());
    }
  }
}
