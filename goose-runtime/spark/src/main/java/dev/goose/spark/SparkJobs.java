package dev.goose.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.FutureAction;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.FutureConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Submits Spark jobs of independent tasks. Thread-safe. */
final class SparkJobs {
  /** What a task does. */
  interface Action<T> extends Serializable {
    T run(TaskContext task);
  }

  /**
   * One task of a job.
   *
   * @param executor where it should run, which Spark takes as a hint; or null for anywhere
   */
  record Task<T>(@Nullable ExecutorId executor, Action<T> action) implements Serializable {}

  private final SparkContext spark;

  /** The scheduler's pool, the job group and the tags of the thread that made this. */
  private final Properties properties;

  SparkJobs(SparkContext spark) {
    this.spark = spark;
    properties = (Properties) spark.getLocalProperties().clone();
  }

  /** Returns whether a job failed because a user cancelled it or stopped the context. */
  static boolean isCancellation(Throwable fault) {
    return fault.getCause() == null && String.valueOf(fault.getMessage()).contains("cancelled");
  }

  /** Submits a job, with the name that Spark's UI is to give it and its stage. */
  <T> Submitted<T> submit(String name, List<Task<T>> tasks) {
    Properties callers = spark.getLocalProperties();
    spark.setLocalProperties((Properties) properties.clone());
    try {
      spark.setJobDescription(name);
      spark.setLocalProperty("callSite.short", name);
      spark.setLocalProperty("callSite.long", name);
      List<CompletableFuture<T>> results =
          tasks.stream().map(task -> new CompletableFuture<T>()).toList();
      FutureAction<BoxedUnit> job =
          spark.submitJob(
              new Tasks<>(spark, tasks),
              new First<T>(),
              seq(IntStream.range(0, tasks.size()).<Object>mapToObj(task -> task).toList()),
              (task, value) -> {
                results.get((Integer) task).complete(value);
                return BoxedUnit.UNIT;
              },
              () -> BoxedUnit.UNIT);
      FutureConverters.asJava(job)
          .exceptionally(
              fault -> {
                results.forEach(result -> result.completeExceptionally(fault));
                return BoxedUnit.UNIT;
              });
      return new Submitted<>(results, job);
    } finally {
      spark.setLocalProperties(callers);
    }
  }

  private static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toList();
  }

  /** A job that Spark has been given, and the result of each of its tasks. */
  record Submitted<T>(List<CompletableFuture<T>> results, FutureAction<?> job) {
    /** Frees its slots or its place in the queue, unless it has ended. */
    void cancel() {
      if (!job.isCompleted()) {
        job.cancel();
      }
    }
  }

  /** It is not a lambda, whose class Spark would read and analyse for each job. */
  private static final class First<T> extends AbstractFunction1<Iterator<T>, T>
      implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public T apply(Iterator<T> results) {
      return results.next();
    }
  }

  private record Numbered<T>(int index, Task<T> task) implements Partition {}

  /** It depends on no other, so Spark's lineage does not grow with a pipeline's depth. */
  private static final class Tasks<T> extends RDD<T> {
    private static final long serialVersionUID = 1;

    /** Spark sends each task its own partition. */
    private final transient List<Task<T>> tasks;

    Tasks(SparkContext spark, List<Task<T>> tasks) {
      super(spark, seq(List.<Dependency<?>>of()), ClassTag.apply(Object.class));
      this.tasks = tasks;
    }

    @Override
    public Partition[] getPartitions() {
      return IntStream.range(0, tasks.size())
          .mapToObj(index -> new Numbered<>(index, tasks.get(index)))
          .toArray(Partition[]::new);
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
      ExecutorId executor = tasks.get(partition.index()).executor();
      return seq(executor == null ? List.of() : List.of(executor.location()));
    }

    @Override
    @SuppressWarnings("unchecked") // It is one of this RDD's own.
    public Iterator<T> compute(Partition partition, TaskContext context) {
      return Iterator.single(((Numbered<T>) partition).task().action().run(context));
    }
  }
}
