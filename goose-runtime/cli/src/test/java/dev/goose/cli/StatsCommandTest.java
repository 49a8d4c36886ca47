package dev.goose.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

final class StatsCommandTest {
  private static final String RAW_TRACE =
      """
      hash,process,status,submit,realtime,%cpu,peak_rss,rchar,wchar
      ab/01,ALIGN,COMPLETED,1715617910244,63000,200.0,2147483648,1536,0
      ab/02,ALIGN,CACHED,1715617911000,3500,100.0,1048576,512,2048
      ab/03,ALIGN,FAILED,1715617912000,350,-,-,-,-
      ab/04,ALIGN,ABORTED,1715617913000,-,-,-,-,-
      """;
  private static final String READABLE_TRACE =
      """
      hash\tname\tstatus\tsubmit\tduration\trealtime\t%cpu\tpeak_rss\trchar\twchar
      ab/01\tALIGN (a, b)\tCOMPLETED\t2024-05-13 16:31:50.244\t2m\t1m 3s\t200.0%\t2 GB\t1.5 KB\t0
      ab/02\tALIGN (c (d))\tCOMPLETED\t2024-05-13 16:31:51.000\t5s\t3.5s\t100.0%\t1 MB\t512 B\t2 KB
      ab/03\tALIGN\tFAILED\t2024-05-13 16:31:52.000\t1s\t350ms\t-\t-\t-\t-
      """;
  private static final String DECIMAL_COMMAS = READABLE_TRACE.replaceAll("\\.(\\d\\D)", ",$1");
  private static final String SCRIPT = "\n    cut -d'\t' -f1,2 \"$in\n\n\"$tool\" a,b\tc\n    ";
  private static final String WORKFLOW =
      """
      {"name": "w", "schemaVersion": "1.5", "workflow": {
        "specification": {
          "tasks": [{"name": "a_1", "id": "a_1", "parents": [], "children": [],
                     "inputFiles": ["in"], "outputFiles": ["out"]}],
          "files": [{"id": "in", "sizeInBytes": 5000000000}, {"id": "out", "sizeInBytes": 7}]},
        "execution": {"makespanInSeconds": 9, "executedAt": "2023-03-21T11:10:20Z", "tasks": [
          {"id": "a_1", "runtimeInSeconds": 8, "avgCPU": 50, "memoryInBytes": 600,
           "command": {"program": "blast"}}]}}}
      """;

  @TempDir Path folder;
  private String store = "history.db";
  private String out;
  private String err;

  private int stats(String... arguments) {
    List<String> all = new ArrayList<>(List.of("stats"));
    all.addAll(List.of(arguments));
    all.addAll(List.of("--store", "jdbc:sqlite:" + folder.resolve(store)));
    StringWriter output = new StringWriter();
    StringWriter errors = new StringWriter();
    int code =
        Main.run(new PrintWriter(output), new PrintWriter(errors), all.toArray(String[]::new));
    out = output.toString();
    err = errors.toString();
    return code;
  }

  private String file(String content) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "", ".csv"), content).toString();
  }

  private void succeed(String... arguments) {
    int code = stats(arguments);
    assertWithMessage(err).that(code).isEqualTo(0);
  }

  private List<Map<String, String>> printed() {
    return CsvReader.builder().ofNamedCsvRecord(out).stream()
        .map(NamedCsvRecord::getFieldsAsMap)
        .toList();
  }

  private Map<String, String> shown(String task) {
    succeed("show", task, "--format", "csv");
    return printed().get(0);
  }

  private static String withColumn(String trace, int position, String name, String value) {
    StringBuilder text = new StringBuilder();
    for (String line : trace.lines().toList()) {
      List<String> cells = new ArrayList<>(List.of(line.split("\t", -1)));
      cells.add(position, text.isEmpty() ? name : value);
      text.append(String.join("\t", cells)).append('\n');
    }
    return text.toString();
  }

  static Stream<Named<String>> traces() {
    return Stream.of(
        Named.of("raw", RAW_TRACE),
        Named.of("readable", READABLE_TRACE),
        Named.of("semicolons", RAW_TRACE.replace(',', ';')),
        Named.of("upper case", RAW_TRACE.toUpperCase(Locale.ROOT)),
        Named.of("saved on Windows", "\uFEFF" + RAW_TRACE.replace("\n", "\r\n")),
        Named.of("title and empty rows", "Run 7\n\n" + RAW_TRACE.replace("\n", "\n,,,,,,,,\n")),
        Named.of("commas in tags", READABLE_TRACE.replace('\t', ',')),
        Named.of("decimal commas", DECIMAL_COMMAS),
        Named.of("decimal commas between commas", DECIMAL_COMMAS.replace('\t', ',')),
        Named.of("rss alone", RAW_TRACE.replace("peak_rss", "rss")),
        Named.of("a script last", withColumn(READABLE_TRACE, 10, "script", SCRIPT)),
        Named.of("a script first", withColumn(READABLE_TRACE, 0, "script", SCRIPT)),
        Named.of("a script after the name", withColumn(READABLE_TRACE, 2, "script", SCRIPT)),
        Named.of(
            "a script and a tag between commas",
            withColumn(withColumn(READABLE_TRACE, 1, "tag", "[a, b]"), 5, "script", SCRIPT)
                .replace('\t', ',')),
        Named.of("an environment", withColumn(READABLE_TRACE, 4, "env", "A=1\nB=\"x\"\n")),
        Named.of(
            "a script in quotes",
            withColumn(READABLE_TRACE, 4, "script", '"' + SCRIPT.replace("\"", "\"\"") + '"')),
        Named.of("spaces", RAW_TRACE.replace(",", " , ")),
        Named.of("no-break spaces", READABLE_TRACE.replaceAll("(?<!-13) ", "\u00A0")));
  }

  @ParameterizedTest
  @MethodSource("traces")
  void aNextflowTraceIsReadHoweverItWasSaved(String trace) throws IOException {
    succeed("import", file(trace));

    assertThat(shown("ALIGN"))
        .containsAtLeast(
            "calls", "2",
            "failures", "1",
            "mean_seconds", "33.25",
            "mean_cpu_seconds", "64.75",
            "peak_memory_bytes", "2147483648",
            "mean_input_bytes", "1024",
            "mean_output_bytes", "1024",
            "peak_cores", "",
            "mean_gpu_seconds", "");
  }

  @Test
  void aColumnThatIsBothReadableAndRawGivesItsRawFigure() throws IOException {
    succeed(
        "import",
        file(
            "name,realtime,realtime,rss,rss,submit,submit\nA,1m 3s,63400,1572000,1.5 MB,2024-05-13 18:31:50,1715617910000\n"));

    assertThat(shown("A")).containsAtLeast("mean_seconds", "63.4", "peak_memory_bytes", "1572000");
    succeed("export");
    assertThat(printed().get(0)).containsEntry("ran_at", "2024-05-13T16:31:50Z");
  }

  @Test
  void aCommaThatCannotMarkThousandsIsADecimalOne() throws IOException {
    succeed("import", file("task;seconds;cpu_seconds;ran_at\na;1,5;0,125;4 March 2024 10:30\n"));
    succeed("export");

    assertThat(printed().get(0))
        .containsAtLeast(
            "seconds", "1.5", "cpu_seconds", "0.125", "ran_at", "2024-03-04T10:30:00Z");
  }

  @Test
  void memoryThatCannotBeUsedIsMentioned() throws IOException {
    succeed("import", file("name,realtime,peak_vmem\nA,2s,3 GB\n"));

    assertThat(err).contains("memory left out");
  }

  @Test
  void aTraceMayBeCompressed() throws IOException {
    Path file = folder.resolve("trace.txt.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(RAW_TRACE.getBytes(StandardCharsets.UTF_8));
    }
    succeed("import", file.toString());

    assertThat(shown("ALIGN")).containsEntry("calls", "2");
  }

  @Test
  void aRowCountsOnceFromAGrownAResumedOrARespeltTrace() throws IOException {
    succeed("import", file(String.join("\n", RAW_TRACE.lines().limit(2).toList())));
    succeed("import", file(RAW_TRACE));
    assertThat(out).contains("added: 2. Already there: 1.");
    assertThat(err).contains("did not finish: 1");
    succeed("import", file(RAW_TRACE), file(READABLE_TRACE));

    assertThat(out).contains("added: 0. Already there: 6.");
    assertThat(shown("ALIGN")).containsEntry("calls", "2");
  }

  @Test
  void rowsThatAreAlikeInOneFileEachCount() throws IOException {
    String twins = file("task,seconds\nparse,1\nparse,1\n");
    succeed("import", twins);
    succeed("import", twins);

    assertThat(shown("parse")).containsEntry("calls", "2");
  }

  @Test
  void aWorkflowRunIsReadAndCountsOnce() throws IOException {
    succeed("import", file(WORKFLOW), file(WORKFLOW.replace("\n", "")));

    assertThat(shown("blast"))
        .containsAtLeast(
            "calls", "1",
            "mean_seconds", "8",
            "mean_cores", "0.5",
            "peak_memory_bytes", "600",
            "mean_input_bytes", "5000000000",
            "mean_output_bytes", "7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          task,seconds / a,1 / b,-2                   # :3: seconds: '-2' is not a number of 0 or more
          task,seconds / a,1 / b,1e99                 # :3: seconds: '1e99' is not a number up to
          task,seconds / a,1 /  / b                   # :4: the row has 1 fields, but the header has 2
          task,seconds / a,1,5                        # :2: the row has 3 fields
          task,seconds / ,1                           # :2: task is empty
          task,seconds / "a,1 / b,2                   # :2: Unclosed quote
          task,seconds,seconds / a,1,2                # :2: the header has two columns named seconds
          task;seconds / a;1,500                      # :2: seconds: '1,500' is not a number with a decimal
          task;seconds / a;1.500                      # the point in '1.500' may mark thousands
          task|seconds / a|1.500 / b|1,5              # :3: seconds: among semicolons or decimal commas
          task;seconds;calls / a;1;1.000              # the point in '1.000' may mark thousands
          task,seconds,calls / a,1,0                  # :2: an execution stands for 1 to
          task,seconds,ran_at / a,1,01/02/2024        # :2: ran_at: '01/02/2024' is not a time such as
          task,seconds,ran_at / a,1,45427             # :2: ran_at: '45427' is not in milliseconds
          task,seconds,parameters / a,1,span          # :2: parameters: 'span' is not a name with a number
          task,seconds / a,1 / b,2 / Total,3          # :4: 'Total' looks like a spreadsheet's summary
          process,realtime / A,5 / Grand total,5      # :3: 'Grand total' looks like
          id,task,seconds / 1,a,1 / 1,a,2             # :3: an earlier row with other figures has the id '1'
          task,seconds,parameters / a,1,span=NaN      # :2: parameters: 'span=NaN' is not
          process,realtime,submit / A,5,45427.5       # :2: submit: '45427.5' is not in milliseconds
          task,seconds,version / a,1,2                # :2: '2' is not version 1; upgrade GOOSE
          process,realtime / A,5 parsecs              # :2: realtime: '5 parsecs' is not a duration
          process,realtime,peak_rss / A,5,1 GX        # :2: peak_rss: '1 GX' is not a size
          process,realtime,status / A,5,DONE          # :2: status: 'DONE' is not a status
          name,duration / build,12                    # : found no header with
          name,status,duration / build,FAILED,12      # :2: the duration has no unit
          name,realtime,realtime / A,2s,9000          # :2: the header has two columns named realtime, and they differ
          process,tag,realtime,queue / A,x,1,2,q      # :2: Nextflow does not quote a ',' in a value, so realtime could be
          name,status,realtime / A (a,COMPLETED,2s,x  # :2: the row has 4 fields
          name,status,realtime,script / A,FAILED,1, /  x / B,DONE,2, /  y # :4: status: 'DONE' is not
          job,time / a,1                              # : found no header with the columns task and seconds
          {"schemaVersion": "1.5", "workflow": 3}     # :1:
          """)
  void aBadRowIsNamedByLineAndNothingIsImported(String lines, String fault) throws IOException {
    succeed("import", file("task,seconds\n"));
    String bad = file(lines.replace(" / ", "\n"));

    assertThat(stats("import", file(RAW_TRACE), bad)).isEqualTo(1);
    assertThat(err).contains("goose: " + bad);
    assertThat(err).contains(fault);
    succeed("export");
    assertThat(printed()).isEmpty();
  }

  /** {@code -Dgoose.fuzz=N} makes it N times as long. */
  @Test
  void aMutatedFileIsImportedAndEstimatedOrRefusedByName() throws IOException {
    Random random = new Random(1);
    String own =
        """
    id,run,ran_at,task,calls,failed,input_bytes,key_hash,parameters,seconds,peak_memory_bytes
    ,r1,2024-05-13,ALIGN,1,false,100,0x2a,span=12&decay=0.5,1.5,4000
    ,r1,2024-05-13,ALIGN,1,false,200,0x2b,span=14&decay=0.1,3,9000
    ,r2,2024-05-14,ALIGN,1,false,400,0x2a,span=16&decay=0.2,7,20000
    x,r2,2024-05-14,ALIGN,90,false,300,,,4,
    """;
    String queries =
        "task,input_bytes,parameters\nALIGN,0,\nALIGN,1e30,span=-1e300\nALIGN,,\nblast,5,\n";
    List<String> samples = List.of(RAW_TRACE, READABLE_TRACE, WORKFLOW, own, queries);
    String clean = file(queries);
    Path file = folder.resolve("mutant");
    for (int round = 0; round < 60 * Integer.getInteger("goose.fuzz", 1); round++) {
      if (round % 150 == 0) {
        store = round + ".db";
        succeed("import", file(own));
      }
      String sample = samples.get(round % samples.size());
      Files.write(file, Mutations.of(sample, random));
      if (stats(sample.equals(queries) ? "estimate" : "import", file.toString()) != 0) {
        assertWithMessage("round %s", round)
            .that(err)
            .matches("(goose: \\Q" + file + "\\E:[^\\n]*\\n)+");
        assertThat(err).doesNotContainMatch("Exception|out of memory");
      } else {
        succeed("estimate", clean);
        assertThat(printed().get(0).get("runtime_ms")).matches("[\\d.]+");
        succeed("export");
        succeed("import", file(out));
        assertThat(out).contains("added: 0.");
      }
    }
  }

  @Test
  void textThatIsNotUtf8IsRefused() throws IOException {
    Path latin = folder.resolve("latin.csv");
    Files.writeString(latin, "task,seconds\ncafé,1\n", StandardCharsets.ISO_8859_1);

    assertThat(stats("import", latin.toString())).isEqualTo(1);
    assertThat(err).contains("latin.csv:2: task is not UTF-8");
  }

  @Test
  void anExportCarriesEverythingToAnotherStoreAndHoldsNoFormula() throws IOException {
    String own =
        """
        task,calls,key_hash,parameters,seconds,allocated_bytes,gpu_seconds,colour
        "=HYPERLINK(""x"", 1)",1,-5,span=12&decay=0.5,1e-7,64,2,red
        ''+quoted,9000000,,,0,,,blue
        """;
    succeed("import", file(RAW_TRACE), file(own));
    assertThat(err).contains("columns left out because they are unknown: colour");
    succeed("show", "--format", "csv");
    String statistics = out;
    succeed("export");
    String exported = out;
    assertThat(printed().get(1))
        .containsAtLeast(
            "task", "'=HYPERLINK(\"x\", 1)",
            "key_hash", "0xfffffffffffffffb",
            "parameters", "decay=0.5&span=12.0",
            "seconds", "0.0000001");
    succeed("import", file(exported));
    assertThat(out).contains("added: 0.");

    store = "another.db";
    succeed("import", file(exported));
    succeed("export");
    assertThat(out).isEqualTo(exported);
    succeed("show", "--format", "csv");
    assertThat(out).isEqualTo(statistics);
  }

  @Test
  void estimatesFollowTheInputInOrderAndUnknownIsEmpty() throws IOException {
    StringBuilder history = new StringBuilder("task,input_bytes,seconds,peak_memory_bytes\n");
    for (int size = 1; size <= 20; size++) {
      history.append("sort,%s,%s,%s\n".formatted(1000 * size, size, 5000 + 2000 * size));
    }
    succeed("import", file(history.toString()));

    succeed("estimate", file("task,input_bytes\nsort,30kB\nnew,5\nsort,2500\n"));

    List<Map<String, String>> rows = printed();
    assertThat(rows).hasSize(3);
    assertThat(rows.get(0))
        .containsAtLeast("task", "sort", "runtime_ms", "30000", "peak_memory_bytes", "65000");
    assertThat(Double.parseDouble(rows.get(0).get("memory_bound_bytes"))).isWithin(999).of(66_000);
    assertThat(rows.get(1)).containsAtLeast("runtime_ms", "", "memory_bound_bytes", "");
    assertThat(rows.get(2)).containsAtLeast("runtime_ms", "2500", "gpu_ms", "");
    assertThat(err).contains("there is no history of new");
  }

  @Test
  void showAlignsWhatIsKnown() throws IOException {
    succeed("import", file("task,seconds,output_bytes\nparse,1,2000\nfit,1,\n"));
    succeed("show");

    assertThat(out.lines().toList())
        .containsExactly(
            "task   calls  failed    mean     p50     p95      out",
            "fit        1       0  1.00 s  1.00 s  1.00 s        -",
            "parse      1       0  1.00 s  1.00 s  1.00 s  2.00 kB")
        .inOrder();
  }

  @Test
  void readingAStoreThatIsMissingDoesNotMakeIt() {
    assertThat(stats("show")).isEqualTo(1);
    assertThat(err).contains("there is no history at jdbc:sqlite:");
    assertThat(Files.exists(folder.resolve(store))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "export, jdbc:postgresql://127.0.0.1/x?password=s3cret",
    "import, jdbc:postgresql://me:s3cret@127.0.0.1/x"
  })
  void aUrlInTheWrongPlaceIsNotQuotedWithItsPassword(String command, String url) {
    assertThat(stats(command, url)).isNotEqualTo(0);
    assertThat(err).contains("127.0.0.1/x");
    assertThat(err).doesNotContain("s3cret");
  }

  @Test
  void retentionIsKeptInTheStore() throws IOException {
    succeed("import", file(RAW_TRACE));
    succeed("retention", "7");
    assertThat(stats("retention", "0")).isEqualTo(1);

    succeed("retention");
    assertThat(out).contains("kept: 7.");
  }
}
