package dev.goose.internal.tables.files;

import dev.goose.tables.TableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Refuses the folders of Delta, Iceberg and Hudi tables. They keep the files of rows that have been
 * deleted or replaced, and only the table's log says which files count.
 */
final class LakehouseCheck {
  private LakehouseCheck() {}

  /** Throws if any of some folders is such a table, or is inside one. */
  static void refuse(Collection<Path> folders) {
    Set<Path> seen = new HashSet<>();
    for (Path start : folders) {
      for (Path at = start.normalize(); at != null && seen.add(at); at = at.getParent()) {
        Optional<String> kind = kindOf(at);
        if (kind.isPresent()) {
          throw new TableException(
              "%s: it is %s table, whose files still hold rows that it has deleted or replaced, and GOOSE does not read its log. Export its current rows as plain Parquet, and read those."
                  .formatted(at, kind.get()));
        }
      }
    }
  }

  private static Optional<String> kindOf(Path folder) {
    if (Files.isDirectory(folder.resolve("_delta_log"))) {
      return Optional.of("a Delta");
    } else if (Files.isDirectory(folder.resolve(".hoodie"))) {
      return Optional.of("a Hudi");
    }
    String[] metadata = folder.resolve("metadata").toFile().list();
    return metadata != null && Arrays.stream(metadata).anyMatch(LakehouseCheck::isIcebergVersion)
        ? Optional.of("an Iceberg")
        : Optional.empty();
  }

  private static boolean isIcebergVersion(String name) {
    return name.matches("(v\\d+|\\d+-[-\\p{XDigit}]+)(\\.gz)?\\.metadata\\.json(\\.gz)?");
  }
}
