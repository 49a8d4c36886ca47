package dev.goose.spark;

import dev.goose.spi.JobDescription;
import org.apache.spark.SparkConf;
import org.apache.spark.status.api.v1.ExecutorSummary;

/**
 * What Spark reserves for each of its tasks. To GOOSE, a slot is a core.
 *
 * @param gpus zero if Spark does not share out an executor's GPUs among its tasks
 */
record SlotSize(double cpus, double gpus) {
  private static final String GPU = "gpu";

  static SlotSize of(SparkConf settings) {
    return new SlotSize(
        settings.getDouble("spark.task.cpus", 1),
        settings.getDouble("spark.task.resource.gpu.amount", 0));
  }

  static int gpusOf(ExecutorSummary executor) {
    return executor.resources().get(GPU).fold(() -> 0, gpus -> gpus.addresses().length);
  }

  /** Returns how many tasks an executor runs at once. */
  int countOn(ExecutorSummary executor) {
    double byCpus = executor.totalCores() / cpus;
    return (int) (gpus > 0 ? Math.min(byCpus, gpusOf(executor) / gpus) : byCpus);
  }

  /** Returns how many a job must hold to have what its tasks need. */
  int neededBy(JobDescription job) {
    return Math.max(job.cpus(), gpus > 0 ? (int) Math.ceil(job.gpus() / gpus) : 1);
  }
}
