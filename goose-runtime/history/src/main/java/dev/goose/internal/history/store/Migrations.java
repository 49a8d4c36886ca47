package dev.goose.internal.history.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.goose.history.StoreUrl;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Brings a database's tables up to this release's, by numbered migrations. */
final class Migrations {
  private static final List<String> MIGRATIONS = List.of("migrations/001-create-tables.sql");

  private Migrations() {}

  /** Applies, in one transaction, the migrations that a store lacks, and returns their number. */
  static int migrate(Sql sql, Dialect dialect, StoreUrl url) throws SQLException {
    if (version(sql, dialect) == MIGRATIONS.size()) {
      return 0;
    }
    dialect.prepareToMigrate(sql, url);
    sql.begin();
    sql.execute(dialect.render("${lock schema}"));
    // Another program may have migrated while this one waited for the lock.
    List<String> missing = MIGRATIONS.subList(version(sql, dialect), MIGRATIONS.size());
    for (String migration : missing) {
      sql.script(dialect.render(read(migration)));
    }
    sql.update("UPDATE goose_store SET schema_version = ?", MIGRATIONS.size());
    sql.commit();
    return missing.size();
  }

  /** Fails if a newer release has migrated the store, as it may have since this one opened it. */
  static int checkedVersion(Sql sql) throws SQLException {
    long version = sql.number("SELECT schema_version FROM goose_store").orElse(0);
    if (version < 1) {
      throw new SQLException("it is corrupt: goose_store gives no schema version");
    }
    if (version > MIGRATIONS.size()) {
      throw new SQLException(
          "it was written by a newer release (schema %d, and this one knows %d); upgrade GOOSE"
              .formatted(version, MIGRATIONS.size()));
    }
    return (int) version;
  }

  private static int version(Sql sql, Dialect dialect) throws SQLException {
    return sql.number(dialect.render("${find schema}")).isPresent() ? checkedVersion(sql) : 0;
  }

  private static String read(String migration) {
    try (InputStream in = Migrations.class.getResourceAsStream(migration)) {
      return new String(Objects.requireNonNull(in, migration).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
