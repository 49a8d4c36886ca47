package dev.goose.benchmarks;

import dev.goose.spark.SparkCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Spark's local cluster of two executors, on loopback. The script {@code run} sets its variables.
 */
final class LocalSpark {
  private static final int EXECUTORS = 2;

  private LocalSpark() {}

  static JavaSparkContext start(int slotsEach) throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Files.createDirectories(home.resolve("jars"));
    Files.writeString(home.resolve("RELEASE"), "");
    return new JavaSparkContext(
        new SparkConf()
            .setMaster("local-cluster[%s,%s,2048]".formatted(EXECUTORS, slotsEach))
            .setAppName("benchmark")
            .set("spark.executor.memory", "2g")
            .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.master.rest.enabled", "false")
            .set("spark.locality.wait", "0")
            .set("spark.log.level", "ERROR"));
  }

  /** Returns GOOSE's executor, once each of Spark's has a worker. */
  static SparkCluster cluster(JavaSparkContext spark) throws InterruptedException {
    SparkCluster cluster = SparkCluster.of(spark);
    while (cluster.workers().size() < EXECUTORS) {
      Thread.sleep(20);
    }
    return cluster;
  }
}
