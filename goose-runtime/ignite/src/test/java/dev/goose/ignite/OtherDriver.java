package dev.goose.ignite;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import java.util.List;

/** A driver for {@link MembershipTest} to kill. It leaves a file on a worker, and waits. */
final class OtherDriver {
  private OtherDriver() {}

  public static void main(String[] args) throws Exception {
    Blueprint.Builder<Object> pipeline = Blueprint.builder("Other");
    var file = pipeline.task("file").writesFiles().returns(in -> in.scratch().create("orphan"));
    var first = pipeline.task("first").reads(file).returns(in -> "ready");
    pipeline.task("second").reads(file).returns(in -> 2);
    int port = Integer.parseInt(args[0]);
    var network = new Network(Network.LOOPBACK, port, List.of(Network.LOOPBACK + ":" + port), null);
    Goose goose = Goose.builder().withoutHistory().executor(IgniteCluster.connect(network)).build();
    System.out.println(goose.open(pipeline.build().bind()).get(first));
    System.in.read();
  }
}
