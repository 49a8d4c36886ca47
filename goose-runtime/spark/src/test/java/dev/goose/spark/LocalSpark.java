package dev.goose.spark;

import dev.goose.spi.RemoteExecutor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.ShutdownHookManager;
import scala.runtime.BoxedUnit;

/** The one Spark application of these tests: two executors of two slots, each in its own JVM. */
final class LocalSpark {
  static final Path HOME = Path.of(System.getenv("SPARK_HOME"));
  static final Path SCRATCH = HOME.resolve("scratch-" + UUID.randomUUID());
  static final JavaSparkContext CONTEXT = start();

  private static final SparkCluster CLUSTER = SparkCluster.of(CONTEXT);

  static {
    // Before Spark's own hooks end the executors, which its master would try to replace.
    ShutdownHookManager.addShutdownHook(
        Integer.MAX_VALUE,
        () -> {
          CLUSTER.close();
          CONTEXT.stop();
          return BoxedUnit.UNIT;
        });
  }

  private LocalSpark() {}

  /** Returns the cluster, once it has both workers. Closing this view of it does nothing. */
  static RemoteExecutor cluster() {
    await(
        () ->
            CLUSTER.workers().size() == 2
                && CLUSTER.workers().stream().allMatch(LocalSpark::answers));
    return (RemoteExecutor)
        Proxy.newProxyInstance(
            LocalSpark.class.getClassLoader(),
            new Class<?>[] {RemoteExecutor.class},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("close") ? null : method.invoke(CLUSTER, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  static void await(BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(100);
    while (!condition.getAsBoolean()) {
      if (end - System.nanoTime() < 0) {
        throw new AssertionError("Waited in vain");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  private static boolean answers(String worker) {
    return CLUSTER.send(worker, new byte[0]).handle((reply, fault) -> fault == null).join();
  }

  private static JavaSparkContext start() {
    try {
      Files.createDirectories(HOME.resolve("jars"));
      Files.writeString(HOME.resolve("RELEASE"), "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new JavaSparkContext(
        new SparkConf()
            .setMaster("local-cluster[2,2,1024]")
            .setAppName("tests")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.master.rest.enabled", "false")
            .set("spark.local.dir", SCRATCH.toString())
            .set("spark.locality.wait", "0")
            .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1"));
  }
}
