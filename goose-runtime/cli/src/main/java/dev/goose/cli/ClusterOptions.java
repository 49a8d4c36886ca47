package dev.goose.cli;

import dev.goose.plan.Cluster;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that describe the workers. */
final class ClusterOptions {
  @Option(
      names = "--worker",
      paramLabel = "SPEC",
      converter = Converters.Worker.class,
      description = {
        "A kind of worker; may be repeated. Every key is optional:",
        "name=gpu,count=2,cores=8,memory=32GB,gpus=1,",
        "labels=cuda+ssd,speed=1.5,price=2.40 (an hour).",
        "Without it, a worker runs any one job at a time."
      })
  List<Converters.Kind> kinds = new ArrayList<>();

  @Option(
      names = "--overhead",
      paramLabel = "TIME",
      defaultValue = "10ms",
      converter = Converters.Seconds.class,
      description = "What each job costs to start (default: ${DEFAULT-VALUE}).")
  double overhead;

  @Option(
      names = "--bandwidth",
      paramLabel = "RATE",
      defaultValue = "125MB/s",
      converter = Converters.Bandwidth.class,
      description =
          "How fast a job fetches its inputs, or 'shared' for one machine's memory (default:"
              + " ${DEFAULT-VALUE}).")
  double bandwidth;

  @Option(
      names = "--locality",
      description = "Send a job to the worker that wrote its inputs, where it need not fetch them.")
  boolean locality;

  /** Returns the cluster, with some number of each kind that does not give its own. */
  Cluster cluster(int workers) {
    Cluster plain = Cluster.uniform(workers, overhead, bandwidth).withLocality(locality);
    return kinds.isEmpty()
        ? plain
        : plain.withPools(kinds.stream().map(kind -> kind.pool(workers)).toList());
  }
}
