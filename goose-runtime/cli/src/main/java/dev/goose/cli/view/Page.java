package dev.goose.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Path;

/** The visualiser with one file inside it: HTML that needs nothing else. */
public final class Page {
  private static final String TEMPLATE = "/dev/goose/visualiser/index.html";
  private static final String PLACEHOLDER = "\"@DOCUMENT@\"";

  private Page() {}

  /**
   * Returns the page, in UTF-8, for a graph, a workflow, an explanation or a run report.
   *
   * @throws IllegalArgumentException naming the file, the line and the fault
   * @throws IllegalStateException if this jar was built without the visualiser
   */
  public static byte[] of(Path file) throws IOException {
    return template(TEMPLATE).replace(PLACEHOLDER, embeddable(file)).getBytes(UTF_8);
  }

  static String template(String resource) throws IOException {
    try (InputStream in = Page.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw new IllegalStateException(
            "this jar was built without the visualiser; install a current Node.js with npm,"
                + " and run mvn -DskipTests package again");
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** With no {@code <} in it, nothing in the file can end the script element that holds it. */
  static String embeddable(Path file) throws IOException {
    StringWriter json = new StringWriter();
    try (JsonGenerator out = new JsonFactory().createGenerator(json)) {
      Document.read(file).write(out);
    }
    return json.toString().replace("<", "\\u003c");
  }
}
