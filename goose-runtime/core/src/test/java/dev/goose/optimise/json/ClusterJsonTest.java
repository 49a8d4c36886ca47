package dev.goose.optimise.json;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.http.Messages;
import dev.goose.plan.Cluster;
import dev.goose.plan.WorkerSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ClusterJsonTest {
  @Test
  void aClusterIsReadAsItWasWritten() {
    WorkerSpec gpu = new WorkerSpec("gpu", 8, 1L << 40, 2, List.of("cuda"), 1.5, 2.4, false);
    Cluster mixed = new Cluster(List.of(new Cluster.Pool(gpu, 3)), 0.25, 1e9, true);

    for (Cluster cluster : List.of(mixed, Cluster.local(4, 0))) {
      byte[] json =
          Messages.write(
              out -> {
                out.writeFieldName("cluster");
                ClusterJson.write(cluster, out);
              });
      assertThat(Messages.read(json, Messages.field("cluster", ClusterJson::read)))
          .isEqualTo(cluster);
    }
  }
}
