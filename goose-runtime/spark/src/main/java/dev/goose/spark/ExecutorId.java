package dev.goose.spark;

import java.io.Serializable;
import org.apache.spark.SparkEnv;

/** One of the application's executors, by Spark's id for it and its host. */
record ExecutorId(String id, String host) implements Serializable {
  /** The id of the driver, which is also the one executor of a {@code local} master. */
  static final String DRIVER = "driver";

  /** Returns the executor that this JVM is. */
  static ExecutorId here() {
    SparkEnv spark = SparkEnv.get();
    return new ExecutorId(spark.executorId(), spark.blockManager().blockManagerId().host());
  }

  /** Returns it as a task's preferred location. */
  String location() {
    return "executor_" + host + "_" + id;
  }

  @Override
  public String toString() {
    return "executor " + id + " on " + host;
  }
}
