package dev.goose.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.GooseException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The key that one user's nodes share and trust, unless their network names another. It is made on
 * first use and, like a key for SSH, is protected by its file's permissions alone. A driver that
 * launches workers makes one in a folder of its own.
 */
final class UserKey {
  /** A key store must have a password. This one is no secret, so no time is spent stretching it. */
  private static final String PASSWORD = "not-a-secret";

  private static final String KEYTOOL_OPTIONS =
      "-J-Dkeystore.pkcs12.keyPbeIterationCount=1"
          + " -J-Dkeystore.pkcs12.certProtectionAlgorithm=NONE"
          + " -J-Dkeystore.pkcs12.macAlgorithm=NONE"
          + " -genkeypair -storetype PKCS12 -keyalg EC -groupname secp256r1"
          + " -alias goose -dname CN=goose -validity 36500 -storepass "
          + PASSWORD;

  private UserKey() {}

  /**
   * Returns the key in a {@link UserFolder}, and makes both if need be.
   *
   * @throws GooseException if it cannot, or if another user could have read or chosen the key
   */
  static Network.Tls in(Path folder) {
    Path file = folder.resolve("key.p12");
    try {
      UserFolder.prepare(folder);
      if (!Files.exists(file)) {
        make(file);
      }
      UserFolder.checkPrivate(file);
    } catch (IOException e) {
      throw new GooseException(
          "Could not keep the cluster's key in %s: %s. %s".formatted(folder, e, UserFolder.ADVICE),
          e);
    }
    return at(file);
  }

  /** Returns a key that was made by {@link #in}, perhaps on another machine. */
  static Network.Tls at(Path file) {
    return new Network.Tls(file, file, PASSWORD);
  }

  /** Links a finished key into place. Unlike a move, that never replaces another process's. */
  private static void make(Path file) throws IOException {
    Path draft = file.resolveSibling(UUID.randomUUID() + ".tmp");
    try {
      runKeytool(draft);
      UserFolder.makePrivate(draft);
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException e) {
      // Another process was first, and its key is the one to share.
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void runKeytool(Path keyStore) throws IOException {
    List<String> command = new ArrayList<>(List.of(JvmFlags.tool("keytool")));
    command.addAll(List.of(KEYTOOL_OPTIONS.split(" ", -1)));
    command.addAll(List.of("-keystore", keyStore.toString()));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    keytool.getOutputStream().close();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException("keytool failed: " + output.strip());
    }
  }
}
