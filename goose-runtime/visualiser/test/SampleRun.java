import dev.goose.Goose;
import dev.goose.Run;
import dev.goose.annotations.DataFile;
import dev.goose.flow.Arguments;
import dev.goose.flow.Blueprint;
import dev.goose.flow.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;

/** Writes the report of a real run that has history, files and a tolerated failure. */
final class SampleRun {
  private static final int BROKEN_TILE = 7;

  public static void main(String[] args) throws IOException {
    Path report = Path.of(args[0]);
    var builder = Blueprint.builder("Mosaic");
    builder.task("tiles").returns(in -> IntStream.range(0, 16).boxed().toList());
    builder.task("fetch").each("tiles").writesFiles().returns(in -> work(in, 8, 60));
    builder.task("project").each("tiles").each("fetch").writesFiles().returns(SampleRun::project);
    builder.task("correct").each("project").writesFiles().returns(in -> work(in, 10, 20));
    Output<Object, DataFile> stitch =
        builder.task("stitch").outcomes("correct").writesFiles().returns(in -> work(in, 30, 90));
    var flow = builder.build().bind();

    Path folder = Files.createTempDirectory(report.getParent(), "run");
    String store = "jdbc:sqlite:" + folder.resolve("history.db");
    for (int pass = 0; pass < 2; pass++) {
      try (Goose goose = Goose.builder().threads(4).store(store).outputs(folder).build();
          Run<Object> run = goose.open(flow)) {
        run.get(stitch);
        run.report().writeJson(report);
      }
    }
  }

  private static DataFile project(Arguments in) throws Exception {
    DataFile projected = work(in, 24, 100);
    if (in.<Integer>get(0) == BROKEN_TILE) {
      throw new IOException("no stars to align");
    }
    return projected;
  }

  private static DataFile work(Arguments in, int millis, int kilobytes) throws Exception {
    Thread.sleep(millis / 2 + new Random().nextInt(millis));
    DataFile file = in.scratch().create("image.fits");
    Files.write(file.path(), new byte[kilobytes * 1000]);
    return file;
  }
}
