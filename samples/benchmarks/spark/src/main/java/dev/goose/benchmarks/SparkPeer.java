package dev.goose.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs the workloads on Spark's local cluster of two one-core workers, in a JVM of its own. */
final class SparkPeer {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String RESULT = "result ";

  /** A workload's value, and its seconds with a partition for each task and at its best. */
  record Timing(long value, double plain, double partitioned) {}

  private SparkPeer() {}

  /** Returns a timing of each workload. */
  static Map<Workload, Timing> run(List<String> jvmOptions)
      throws IOException, InterruptedException {
    Path home = Files.createTempDirectory("goose-spark");
    Files.createFile(home.resolve("RELEASE"));
    Files.createDirectory(home.resolve("jars"));
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(jvmOptions);
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), SparkPeer.class.getName()));
    File log = home.resolve("spark.log").toFile();
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.toFile()).redirectError(log);
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                LOOPBACK,
                "SPARK_LOCAL_HOSTNAME",
                LOOPBACK,
                "SPARK_DIST_CLASSPATH",
                System.getProperty("java.class.path")));
    Process spark = builder.start();
    Map<Workload, Timing> timings =
        spark
            .inputReader()
            .lines()
            .filter(line -> line.startsWith(RESULT))
            .map(line -> line.split(" ", -1))
            .collect(
                Collectors.toMap(
                    words -> Workload.valueOf(words[1]),
                    words ->
                        new Timing(
                            Long.parseLong(words[2]),
                            Double.parseDouble(words[3]),
                            Double.parseDouble(words[4]))));
    if (spark.waitFor() != 0) {
      throw new IOException("Spark failed; see " + log);
    }
    return timings;
  }

  public static void main(String[] args) {
    SparkConf settings =
        new SparkConf()
            .setMaster("local-cluster[2,1,2048]")
            .setAppName("peer")
            .set("spark.executor.memory", "2g")
            .set("spark.driver.host", LOOPBACK)
            .set("spark.driver.bindAddress", LOOPBACK)
            .set("spark.ui.enabled", "false")
            .set("spark.master.rest.enabled", "false")
            .set("spark.locality.wait", "0")
            .set("spark.log.level", "ERROR");
    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      for (Workload workload : Workload.values()) {
        long value = workload.onSpark(spark, 2);
        double best =
            Math.min(
                ClusterBenchmark.seconds(
                    ClusterBenchmark.RUNS, value, () -> workload.onSpark(spark, 2)),
                ClusterBenchmark.seconds(1, value, () -> workload.onSpark(spark, 1)));
        double plain =
            ClusterBenchmark.seconds(
                workload == Workload.FAN_OUT ? 1 : ClusterBenchmark.RUNS,
                value,
                () -> workload.onSpark(spark, workload.width));
        System.out.println(RESULT + workload + " " + value + " " + plain + " " + best);
      }
    }
  }
}
