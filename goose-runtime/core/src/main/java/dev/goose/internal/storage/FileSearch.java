package dev.goose.internal.storage;

import dev.goose.internal.value.ClassShape;
import dev.goose.internal.value.PrivateAccess;
import java.io.File;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the scratch files in one value. Where it cannot be sure, as with an open stream or a string
 * that names a file, it keeps everything that the task could have seen.
 */
final class FileSearch {
  private final ScratchSpace space;

  /** The run's own folder, once it has made a file. */
  private final @Nullable Path root;

  private final String rootName;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> pending = new ArrayDeque<>();
  private final List<Lease> found = new ArrayList<>();
  private final List<Path> paths = new ArrayList<>();
  private final Set<Path> outside = new LinkedHashSet<>();
  private boolean requested;
  private boolean opaque;
  private boolean unsure;

  FileSearch(ScratchSpace space, @Nullable Path root) {
    this.space = space;
    this.root = root;
    rootName = root == null ? "" : String.valueOf(root.getFileName());
  }

  /** Returns a value's leases. In one that is requested, a path as text is as bad as a path. */
  List<Lease> leases(@Nullable Object value, List<Lease> within, boolean requested) {
    this.requested = requested;
    search(value);
    if (!paths.isEmpty()) {
      throw new IllegalArgumentException(
          "The result holds the path of the DataFile '%s', which is deleted or moved later. Return the DataFile itself."
              .formatted(paths.get(0).getFileName()));
    }
    return unsure || opaque ? within : found;
  }

  /** Returns the paths outside scratch space, or nothing if part of the value cannot be seen. */
  Optional<Set<Path>> otherPaths(@Nullable Object value) {
    search(value);
    return opaque ? Optional.empty() : Optional.of(outside);
  }

  private void search(@Nullable Object value) {
    meet(value);
    while (!pending.isEmpty()) {
      open(pending.pop());
    }
  }

  private void meet(@Nullable Object value) {
    // Testing for an interface is a search, so the commonest values come first.
    if (value instanceof String text) {
      meetText(text);
    } else if (value == null || value instanceof Number) {
      return;
    } else if (value instanceof ScratchFile file) {
      if (file.isIn(space) && seen.add(file)) {
        found.add(file);
      }
    } else if (value instanceof Deferred deferred) {
      deferred.sources().forEach(this::meetSource);
    } else if (value instanceof Path path) {
      meetPath(path);
    } else if (value instanceof File file) {
      meetPath(file.toPath());
    } else if (value instanceof URI || value instanceof URL) {
      meetText(value.toString());
    } else {
      ClassShape anatomy = ClassShape.of(value);
      opaque |= anatomy.opaque();
      if (anatomy.flat()) {
        meetFields(value, anatomy); // It can be in no cycle, and there may be millions like it.
      } else if (seen.add(value)) {
        pending.push(value);
      }
    }
  }

  private void meetText(String text) {
    if (root != null && text.contains(rootName)) {
      unsure = true;
      if (requested && text.startsWith(root + File.separator) && new File(text).exists()) {
        paths.add(Path.of(text));
      }
    }
  }

  /** What a deferred value will read may be named by a path, since it reads before files move. */
  private void meetSource(Object source) {
    Object named = source instanceof Path path ? space.fileAt(path) : source;
    if (named instanceof ScratchFile) {
      meet(named);
    } else if (named instanceof Lease lease && seen.add(lease)) {
      found.add(lease);
    } else if (named == null) {
      outside.add(((Path) source).toAbsolutePath());
    }
  }

  private void meetPath(Path path) {
    if (root != null && path.toAbsolutePath().normalize().startsWith(root)) {
      paths.add(path);
    } else {
      outside.add(path.toAbsolutePath());
    }
  }

  private void open(Object value) {
    ClassShape anatomy = ClassShape.of(value);
    for (Collection<?> elements : anatomy.elements(value)) {
      elements.forEach(this::meet);
    }
    meetFields(value, anatomy);
  }

  private void meetFields(Object value, ClassShape anatomy) {
    for (int i = 0; i < anatomy.fields().size(); i++) {
      meet(PrivateAccess.read(anatomy.fields().get(i), value));
    }
  }
}
