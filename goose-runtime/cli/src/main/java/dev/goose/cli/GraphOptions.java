package dev.goose.cli;

import dev.goose.graph.Cost;
import dev.goose.internal.prepare.Preparation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say how a file becomes a graph with costs; {@link GraphLoader} applies them. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class GraphOptions {
  @Mixin StoreOption store;

  @Option(
      names = "--assume",
      paramLabel = "TIME",
      converter = Converters.Seconds.class,
      description = "The time of a task that neither history nor the file knows.")
  @Nullable Double assumedSeconds;

  @Option(
      names = "--width",
      paramLabel = "[AXIS=]N",
      converter = Converters.AxisWidth.class,
      description =
          "The number of keys in a dump's fan-out, or in all; may be repeated (default: from"
              + " history, or else "
              + Preparation.DEFAULT_WIDTH
              + ").")
  List<Converters.Width> widths = new ArrayList<>();

  @Option(
      names = "--only",
      paramLabel = "NODE",
      description = "Plan only this node and what it needs; may be repeated.")
  List<String> wanted = new ArrayList<>();

  Optional<Cost> assumedCost() {
    return Optional.ofNullable(assumedSeconds).map(time -> Cost.of(Cost.Dimension.TIME, time));
  }
}
