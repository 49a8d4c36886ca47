package dev.goose.cli.view;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageServerTest {
  private static final String PAGE = "<p>private";

  @ParameterizedTest
  @CsvSource({
    "GET PATH,      Host: 127.0.0.1:80,            200, true",
    "GET PATH?x,    Host: LOCALHOST,               200, true",
    "HEAD PATH,     Host: localhost,               200, false",
    "GET PATH,      Host: other.invalid,           403, false",
    "GET PATH,      Host: localhost.other.invalid, 403, false",
    "GET /,         Accept: */*,                   403, false",
    "POST PATH,     Host: localhost,               405, false",
    "GET /,         Host: localhost,               404, false",
    "GET PATHother, Host: localhost,               404, false",
  })
  void servesOnlyThePageAndOnlyUnderItsOwnName(
      String request, String header, int status, boolean shown) throws IOException {
    try (PageServer server = PageServer.start(PAGE.getBytes(UTF_8), 0)) {
      String secret = server.address().getPath();
      String line = request.replace("PATH", secret);
      String reply = send(server.address(), line + " HTTP/1.0\r\n" + header + "\r\n\r\n");
      assertThat(reply).doesNotContain(secret);
      assertThat(reply).startsWith("HTTP/1.1 " + status);
      assertThat(reply.contains(PAGE)).isEqualTo(shown);
    }
  }

  @Test
  void eachServerHasAPathOfItsOwn() throws IOException {
    try (PageServer first = PageServer.start(new byte[1], 0);
        PageServer second = PageServer.start(new byte[1], 0)) {
      assertThat(first.address().getPath()).isNotEqualTo(second.address().getPath());
    }
  }

  @Test
  void namesAPortThatIsTaken() throws IOException {
    try (PageServer first = PageServer.start(new byte[1], 0)) {
      int port = first.address().getPort();
      assertThat(assertThrows(IOException.class, () -> PageServer.start(new byte[1], port)))
          .hasMessageThat()
          .startsWith("cannot listen on port " + port);
    }
  }

  /** The JDK's clients will not send a Host header of one's choosing. */
  private static String send(URI address, String request) throws IOException {
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
