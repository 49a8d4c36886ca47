package dev.goose.history;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, in a temporary folder, for as long as a test class needs it. */
public final class Postgres {
  public static final String PASSWORD = "s3cret-of-the-tests";

  private final Path programs;
  private final Path folder;
  private final int port;
  private int schemas;

  private Postgres(Path programs, Path folder) throws IOException {
    this.programs = programs;
    this.folder = folder;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
  }

  /** Starts a server. Without PostgreSQL the tests are skipped, or fail if {@code CI} is set. */
  public static Postgres create(Path folder) throws IOException, InterruptedException {
    Optional<Path> programs = findPrograms();
    String advice = "initdb was not found; install PostgreSQL (apt-get install postgresql)";
    if (programs.isEmpty() && System.getenv("CI") != null) {
      throw new IllegalStateException(advice);
    }
    assumeTrue(programs.isPresent(), advice);

    Postgres server = new Postgres(programs.get(), folder);
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (isRoot()) {
      var users = folder.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(folder, users.lookupPrincipalByName("postgres"));
    }
    server.run("initdb", "-Ugoose", "--pwfile=password", "--auth=password", "-EUTF8", "--no-sync");
    server.start();
    return server;
  }

  public void start() throws IOException, InterruptedException {
    String options = "-h 127.0.0.1 -p " + port + " -k '' -c fsync=off";
    run("pg_ctl", "start", "--wait", "--log=log", "-o", options);
  }

  /** Stops the server as a crash would, with no goodbye to its clients. */
  public void stop() throws IOException, InterruptedException {
    run("pg_ctl", "stop", "--wait", "--mode=immediate");
  }

  /** Returns the URL, password and all, of a new and empty schema. */
  public String newSchema() throws SQLException {
    String url = "jdbc:postgresql://127.0.0.1:%d/postgres?user=goose&password=%s";
    url = url.formatted(port, PASSWORD);
    String schema = "test" + ++schemas;
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema);
    }
    return url + "&currentSchema=" + schema;
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (isRoot()) { // PostgreSQL refuses to run as root.
      command.addAll(List.of("runuser", "-u", "postgres", "--"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=data"));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command + " failed: " + output);
    }
  }

  private static boolean isRoot() {
    return "root".equals(System.getProperty("user.name"));
  }

  private static Optional<Path> findPrograms() throws IOException {
    List<Path> folders = new ArrayList<>();
    for (String entry : System.getenv("PATH").split(File.pathSeparator, -1)) {
      folders.add(Path.of(entry));
    }
    Path debian = Path.of("/usr/lib/postgresql");
    if (Files.isDirectory(debian)) {
      try (Stream<Path> versions = Files.list(debian)) {
        versions.forEach(version -> folders.add(version.resolve("bin")));
      }
    }
    return folders.stream().filter(each -> Files.isExecutable(each.resolve("initdb"))).findFirst();
  }
}
