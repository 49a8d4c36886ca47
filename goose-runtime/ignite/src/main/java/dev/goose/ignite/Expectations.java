package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.code.UnsureException;
import dev.goose.execute.Pass;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run's tasks take for granted of the JVM that they run in. Thread-safe. */
final class Expectations {
  private static final String DIRECTORY = Path.of("").toAbsolutePath().toString();

  private final List<@Nullable Object> constants;
  private final ProgramReads reads;
  private volatile boolean hasNoRelativePath;

  Expectations(Pass pass) {
    constants = pass.setting().constants();
    Set<Class<?>> given = InputContents.of(constants, Set.of()).classes;
    Pass.Source source = pass.setting().source();
    try {
      reads =
          source
              .blueprint()
              .derived(
                  List.of(given, source.overridden()),
                  ProgramReads.class,
                  () -> ProgramReads.of(pass.program(), given));
    } catch (UnsureException e) {
      throw new GooseException(
          "The code of %s cannot be checked for the workers: %s"
              .formatted(source.blueprint(), e.reason()));
    }
  }

  /** Returns the state of this JVM now, for a worker to take on. */
  DriverState state() {
    return DriverState.of(reads);
  }

  /** Throws if a worker differs from this JVM in a way that it cannot change, and that matters. */
  void check(Member worker) {
    String charset = Charset.defaultCharset().name();
    if (reads.usesDefaultCharset() && !charset.equals(worker.offer.charset())) {
      throw new GooseException(
          "A task uses the default character set, which is %s on the driver but %s on worker '%s'. Name one in the code, or start both with -Dfile.encoding=UTF-8."
              .formatted(charset, worker.offer.charset(), worker));
    }
    String directory = worker.offer.directory();
    if (reads.usesFiles() && !directory.equals(DIRECTORY) && !hasNoRelativePath) {
      Optional<String> path = findRelativePath();
      if (path.isPresent()) {
        throw new GooseException(
            "'%s' is a relative path, but the working directory is %s on the driver and %s on worker '%s'. Make the path absolute, or start both in one folder."
                .formatted(path.get(), DIRECTORY, directory, worker));
      }
      hasNoRelativePath = true;
    }
  }

  /** Text counts as a path if the code builds paths, and the text names something that is here. */
  private Optional<String> findRelativePath() {
    String[] here = reads.buildsPaths() ? new File(DIRECTORY).list() : null;
    Set<String> names = here == null ? Set.of() : Set.of(here);
    InputContents inputs = InputContents.of(constants, names);
    return Stream.of(
            Stream.ofNullable(inputs.path),
            reads.paths().stream().filter(path -> !new File(path).isAbsolute()),
            Stream.ofNullable(inputs.text),
            reads.texts().stream()
                .filter(text -> !names.isEmpty() && InputContents.startsWithAny(text, names))
                .map(text -> text.replace("\u0001", "...")))
        .flatMap(found -> found)
        .findFirst();
  }
}
