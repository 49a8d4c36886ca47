package dev.goose.benchmarks.history;

import java.util.Arrays;

/** Times rivals turn by turn, so that a machine's slow spells fall on all alike. */
public final class Timings {
  /** One turn of one rival. */
  public interface Trial {
    /** Does the work, and returns the seconds that count. */
    double run() throws Exception;
  }

  /** Work that counts from start to end. */
  public interface Work {
    void run() throws Exception;
  }

  private Timings() {}

  /** Returns how many seconds some work takes. */
  public static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Returns each rival's median, over some rounds that follow others for warming up. */
  public static double[] medians(int warmUps, int rounds, Trial... rivals) throws Exception {
    double[][] seconds = new double[rivals.length][warmUps + rounds];
    for (int round = 0; round < warmUps + rounds; round++) {
      for (int rival = 0; rival < rivals.length; rival++) {
        seconds[rival][round] = rivals[rival].run();
      }
    }
    return Arrays.stream(seconds)
        .mapToDouble(all -> Arrays.stream(all).skip(warmUps).sorted().toArray()[rounds / 2])
        .toArray();
  }
}
