package dev.goose.internal.remote.worker;

import static com.google.common.truth.Truth.assertThat;

import com.acme.Shop;
import dev.goose.internal.remote.protocol.Messages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserLoaderTest {
  @TempDir Path folder;

  @Test
  void closingDeregistersItsOwnJdbcDriversAndNoOthers() throws Exception {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("java.sql.Driver"), Shop.ToyDriver.class.getName());
    Path classes = Path.of(Shop.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Messages.Jar> jars =
        Stream.of(classes, folder)
            .map(entry -> new Messages.Jar(entry.toString(), List.of()))
            .toList();
    List<ClassLoader> deregistered = new ArrayList<>();
    System.getProperties().put(Shop.ON_DEREGISTER, (Consumer<ClassLoader>) deregistered::add);
    try {
      UserLoader first = UserLoader.open(jars, jar -> Path.of(jar.name()), List.of());
      UserLoader second = UserLoader.open(jars, jar -> Path.of(jar.name()), List.of());

      first.close();
      assertThat(deregistered).containsExactly(first);

      second.close();
      assertThat(deregistered).containsExactly(first, second);
    } finally {
      System.getProperties().remove(Shop.ON_DEREGISTER);
    }
  }
}
