package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.NodeFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Starts a worker on each of some hosts, through the user's {@code ssh}. */
final class SshLauncher implements Launcher {
  /** {@code ssh} takes the first value that it is given, so these win over a configuration file. */
  private static final List<String> SETTINGS =
      List.of(
          "BatchMode=yes",
          "StrictHostKeyChecking=yes",
          "ConnectTimeout=20",
          "ServerAliveInterval=15",
          "RequestTTY=no",
          "RemoteCommand=none",
          "ClearAllForwardings=yes");

  private static final Duration STOPPING = Duration.ofSeconds(5);

  private final List<String> hosts;
  private final LaunchOptions options;
  private final List<SshWorker> workers = new ArrayList<>();
  private final NodeFolder folder = NodeFolder.in(LocalWorkers.TEMPORARY);
  private final Network network;
  private final String key;
  private final Path jar;

  SshLauncher(Ssh ssh) {
    hosts = ssh.hosts;
    options = ssh.options;
    try {
      Network.Tls tls = UserKey.in(folder.path());
      key = Base64.getEncoder().encodeToString(Files.readAllBytes(tls.keyStore()));
      network = DriverAddress.toward(hosts.stream().map(this::realName), options, tls);
      jar = WorkerScript.jarKeptIn(folder.path());
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e instanceof RuntimeException known
          ? known
          : new GooseException("Could not read the run's key: " + e, e);
    }
  }

  @Override
  public Network network() {
    return network;
  }

  @Override
  public int places() {
    return hosts.size();
  }

  @Override
  public WorkerSpec largest() {
    return specOr(Integer.MAX_VALUE, Long.MAX_VALUE);
  }

  /** What a host has is not known until its worker joins. */
  @Override
  public WorkerSpec sizeFor(Shortage shortage) {
    return specOr(1, 0);
  }

  @Override
  public WorkerProcess start(int place, String id, WorkerSpec size) {
    String host = hosts.get(place);
    int earlier = Collections.frequency(hosts.subList(0, place), host);
    var worker =
        new SshWorker(
            earlier == 0 ? host : host + "-" + (earlier + 1),
            ssh(List.of("--", host)),
            jar,
            options,
            WorkerTicket.of(WorkerTicket.Kind.SSH, id, network, key, options));
    workers.removeIf(old -> old.ending() != null);
    workers.add(worker);
    return worker;
  }

  @Override
  public void close() {
    workers.forEach(SshWorker::stop);
    Polling.until(() -> workers.stream().allMatch(worker -> worker.ending() != null), STOPPING);
    workers.forEach(SshWorker::disconnect);
    folder.close();
  }

  private WorkerSpec specOr(int cores, long memory) {
    return Launcher.spec(
        Objects.requireNonNullElse(options.cores, cores),
        Objects.requireNonNullElse(options.memory, memory),
        Objects.requireNonNullElse(options.gpus, 0),
        options.labels);
  }

  /** Returns the name that the user's configuration gives a host. It makes no connection. */
  private String realName(String host) {
    String field = "hostname ";
    return Command.run(new ProcessBuilder(ssh(List.of("-G", "--", host))), "")
        .lines()
        .filter(line -> line.startsWith(field))
        .map(line -> line.substring(field.length()))
        .findFirst()
        .orElse(host);
  }

  private List<String> ssh(List<String> last) {
    List<String> command = new ArrayList<>(List.of("ssh"));
    command.addAll(options.arguments);
    SETTINGS.forEach(setting -> command.addAll(List.of("-o", setting)));
    command.addAll(last);
    return command;
  }
}
