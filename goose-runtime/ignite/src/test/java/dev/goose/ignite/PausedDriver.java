package dev.goose.ignite;

import dev.goose.Goose;
import dev.goose.GooseException;
import dev.goose.Probe;
import dev.goose.flow.Blueprint;
import java.nio.file.Path;

/**
 * A driver for {@link MembershipTest} to pause in the first of two runs. It joins a port, or for 0
 * starts a trial, and prints what its worker has of its flags.
 */
final class PausedDriver {
  private PausedDriver() {}

  public static void main(String[] args) {
    int port = Integer.parseInt(args[0]);
    Probe probe = new Probe(Path.of(args[1]));
    String name = "of-" + ProcessHandle.current().pid();
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Paused");
    var file = pipeline.task("file").writesFiles().returns(in -> in.scratch().create(name));
    var flags =
        pipeline
            .task("flags")
            .reads(file)
            .returns(
                in -> {
                  probe.log("waiting");
                  probe.await("go");
                  boolean small = Runtime.getRuntime().maxMemory() <= 300 << 20;
                  return System.getProperty("flavour") + " " + small;
                });
    var flow = pipeline.build().bind();
    IgniteCluster cluster =
        port == 0 ? IgniteCluster.startLocal(1) : IgniteCluster.connect(SharedCluster.above(port));
    try (Goose goose =
        Goose.builder().withoutHistory().scratch(Path.of("chosen")).executor(cluster).build()) {
      for (int run = 0; run < 2; run++) {
        try {
          System.out.println(goose.run(flow, flags));
        } catch (GooseException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }
}
