package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;

import dev.goose.Goose;
import dev.goose.flow.Blueprint;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheCommandTest {
  @TempDir Path folder;

  @Test
  void listsAndClearsResultsAndNothingElse() throws IOException {
    assertThat(cache("list")).contains("no cached results");
    var builder = Blueprint.builder("acme.P");
    builder.task("square").each(builder.input("numbers")).cache().returns(in -> in.get(0));
    builder.task("total").reads("square").cache().returns(in -> 0);
    try (Goose goose = Goose.builder().withoutHistory().cache(folder).build()) {
      goose.run(builder.build().bind(List.of(1, 2, 3)));
    }
    Path other = Files.writeString(folder.resolve("notes.txt"), "mine");
    assertThat(cache("list")).containsMatch("3 .* acme.P.square\\R +1 .* acme.P.total");
    assertThat(cache("clear", "total")).contains("Deleted 1 result");
    assertThat(cache("clear")).contains("Deleted 3 results");
    assertThat(cache("list")).contains("no cached results");
    assertThat(Files.readString(other)).isEqualTo("mine");
  }

  private String cache(String... words) {
    List<String> command = new ArrayList<>(List.of("cache"));
    command.addAll(List.of(words));
    command.add("--cache=" + folder);
    StringWriter out = new StringWriter();
    assertThat(Main.run(new PrintWriter(out), new PrintWriter(out), command.toArray(String[]::new)))
        .isEqualTo(0);
    return out.toString();
  }
}
