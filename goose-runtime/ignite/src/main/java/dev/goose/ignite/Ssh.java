package dev.goose.ignite;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Workers on named hosts, which the user's own {@code ssh} reaches without a prompt. A host needs
 * only the driver's release of Java, a POSIX shell and the usual tools of Linux.
 *
 * <pre>{@code
 * Goose.on(IgniteCluster.launch(Ssh.hosts("node1", "node2")))
 * }</pre>
 */
public final class Ssh extends Machines<Ssh> {
  /** A configuration may put the name into a shell's command, as {@code ProxyCommand} does. */
  private static final Pattern HOST = Pattern.compile("\\w[\\w.@:%/+\\[\\]-]*|::[\\w:.]+");

  final List<String> hosts;

  private Ssh(List<String> hosts, LaunchOptions options) {
    super(options);
    this.hosts = hosts;
  }

  /**
   * Returns a worker on each host, named as for {@code ssh}: {@code node1}, {@code me@node1} or an
   * alias in its configuration. The first are used first.
   */
  public static Ssh hosts(String... hosts) {
    if (hosts.length == 0) {
      throw new IllegalArgumentException("Name at least one host");
    }
    for (String host : hosts) {
      if (!HOST.matcher(host).matches()) {
        throw new IllegalArgumentException(
            "'" + host + "' is not a host's name, such as node1 or me@node1");
      }
    }
    return new Ssh(List.of(hosts), new LaunchOptions());
  }

  /** Adds arguments for {@code ssh}, such as {@code "-p", "2222"}. They win over GOOSE's own. */
  public Ssh options(String... arguments) {
    return withArguments(arguments);
  }

  @Override
  public String toString() {
    return "the hosts " + hosts;
  }

  @Override
  Ssh withOptions(LaunchOptions changed) {
    return new Ssh(hosts, changed);
  }

  @Override
  Launcher open() {
    return new SshLauncher(this);
  }
}
