package dev.goose.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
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

/** Submits Spark jobs whose tasks all do the same, and prefer one executor. Thread-safe. */
final class SparkJobs {
  /** What a task does. */
  interface Action<T> extends Serializable {
    T run(TaskContext task);
  }

  private final SparkContext spark;

  /** The scheduler's pool, the job group and the tags of the thread that made this. */
  private final Properties properties;

  SparkJobs(SparkContext spark) {
    this.spark = spark;
    properties = (Properties) spark.getLocalProperties().clone();
  }

  /**
   * Returns the result of one of a new job's tasks, once all have ended.
   *
   * @param name what Spark's UI calls the job and its stage
   * @param executor where the tasks should run, which Spark takes as a hint; or null for anywhere
   */
  <T> Submitted<T> submit(String name, int tasks, @Nullable ExecutorId executor, Action<T> action) {
    Properties callers = spark.getLocalProperties();
    spark.setLocalProperties((Properties) properties.clone());
    try {
      spark.setJobDescription(name);
      spark.setLocalProperty("callSite.short", name);
      spark.setLocalProperty("callSite.long", name);
      var result = new AtomicReference<T>();
      FutureAction<T> job =
          spark.submitJob(
              new Tasks<>(spark, tasks, executor, action),
              new First<T>(),
              seq(IntStream.range(0, tasks).<Object>mapToObj(task -> task).toList()),
              (task, value) -> {
                result.set(value);
                return BoxedUnit.UNIT;
              },
              result::get);
      return new Submitted<>(FutureConverters.asJava(job).toCompletableFuture(), job);
    } finally {
      spark.setLocalProperties(callers);
    }
  }

  private static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toList();
  }

  /** A job that Spark has been given. */
  record Submitted<T>(CompletableFuture<T> result, FutureAction<T> job) {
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

  private record Index(int index) implements Partition {}

  /** It depends on no other, so Spark's lineage does not grow with a pipeline's depth. */
  private static final class Tasks<T> extends RDD<T> {
    private static final long serialVersionUID = 1;

    private final int count;
    private final @Nullable ExecutorId executor;
    private final Action<T> action;

    Tasks(SparkContext spark, int count, @Nullable ExecutorId executor, Action<T> action) {
      super(spark, seq(List.<Dependency<?>>of()), ClassTag.apply(Object.class));
      this.count = count;
      this.executor = executor;
      this.action = action;
    }

    @Override
    public Partition[] getPartitions() {
      return IntStream.range(0, count).mapToObj(Index::new).toArray(Partition[]::new);
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
      return seq(executor == null ? List.of() : List.of(executor.location()));
    }

    @Override
    public Iterator<T> compute(Partition partition, TaskContext task) {
      return Iterator.single(action.run(task));
    }
  }
}
