package dev.goose.cli;

import dev.goose.history.Store;
import dev.goose.history.StoreException;
import dev.goose.history.StoreUrl;
import dev.goose.internal.history.store.JdbcStore;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --store} option. Unlike a run, a command fails if it cannot use its store. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StoreOption {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--store",
      paramLabel = "URL",
      description =
          "The history: jdbc:sqlite:FILE, jdbc:postgresql://HOST/DATABASE or a TESS's URL.")
  @Nullable String url;

  /** A URL that was given without {@code --store} is quoted back as a bad argument or file. */
  static String withoutPasswords(String message) {
    return message
        .replaceAll("(?i)(password=)[^&'\\s]+", "$1***")
        .replaceAll("(://?[^/:\\s]+:)\\S+@", "$1***@");
  }

  boolean isGiven() {
    return url != null;
  }

  /** Opens the store, or makes it. */
  Store create() {
    return Store.open(location());
  }

  /** Opens a store that exists, and rolls up whatever other programs have left in it. */
  Store open() {
    if (location().file().filter(Files::notExists).isPresent()) {
      throw new IllegalArgumentException(
          "there is no history at " + location() + "; run a pipeline or import a trace first");
    }
    Store store = create();
    try {
      store.rollUp();
    } catch (StoreException e) {
      Main.say(command.commandLine().getErr(), "new rows are left out: " + e.getMessage());
    }
    return store;
  }

  /** As {@link #open}, for work that is not offered over HTTP. */
  JdbcStore openDatabase() {
    requireDatabase();
    return (JdbcStore) open();
  }

  /** Refuses the URL of a TESS. */
  void requireDatabase() {
    if (location().isService()) {
      throw new IllegalArgumentException(
          "%s needs a database, but %s is a TESS; give --store a JDBC URL"
              .formatted(command.qualifiedName(), location()));
    }
  }

  private StoreUrl location() {
    return url == null ? StoreUrl.byDefault() : StoreUrl.of(url);
  }
}
