package dev.goose.internal.remote.driver;

import dev.goose.GooseException;
import dev.goose.internal.code.UnsureException;
import dev.goose.internal.codec.Codec;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.remote.protocol.DriverEnvironment;
import dev.goose.internal.remote.protocol.InputContents;
import dev.goose.internal.remote.protocol.ProgramReads;
import dev.goose.internal.value.PrivateAccess;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a pass's tasks take for granted of the JVM that they run in. Thread-safe. */
final class EnvironmentCheck {
  private static final String DIRECTORY = Path.of("").toAbsolutePath().toString();
  private static final Set<Class<?>> PATH_TYPES = Set.of(String.class, Path.class, File.class);

  private final List<@Nullable Object> constants;
  private final BitSet steps;
  private final ProgramReads reads;
  private volatile boolean hasNoRelativePath;

  /** Searches the steps to come, given the classes of the objects in the run's inputs. */
  EnvironmentCheck(Pass pass, BitSet steps, Set<Class<?>> given) {
    this.steps = steps;
    constants = pass.constants();
    Pass.Source source = pass.source();
    try {
      reads =
          source
              .blueprint()
              .derived(
                  List.of(steps, given, source.overridden()),
                  ProgramReads.class,
                  () -> ProgramReads.of(pass.program(), steps, given));
    } catch (UnsureException e) {
      throw new GooseException(
          "The code of %s cannot be checked for the workers: %s"
              .formatted(source.blueprint(), e.reason()));
    }
  }

  /** Returns whether it has searched all of some steps. */
  boolean covers(BitSet others) {
    BitSet unsearched = (BitSet) others.clone();
    unsearched.andNot(steps);
    return unsearched.isEmpty();
  }

  /** Returns the state of this JVM now, for a worker to take on. */
  DriverEnvironment current(Codec codec) {
    return DriverEnvironment.of(reads, codec);
  }

  /** Throws if a worker differs from this JVM in a way that it cannot change, and that matters. */
  void check(RemoteWorker worker) {
    String charset = Charset.defaultCharset().name();
    if (reads.usesDefaultCharset() && !charset.equals(worker.description.charset())) {
      throw new GooseException(
          "A task uses the default character set, which is %s on the driver but %s on worker '%s'. Name one in the code, or start both with -Dfile.encoding=UTF-8."
              .formatted(charset, worker.description.charset(), worker));
    }
    String directory = worker.description.directory();
    if (!directory.equals(DIRECTORY) && !hasNoRelativePath) {
      Optional<String> fault = findRelativePath();
      if (fault.isPresent()) {
        throw new GooseException(
            "%s, but the working directory is %s on the driver and %s on worker '%s'. Make the path absolute, or start both in one folder."
                .formatted(fault.get(), DIRECTORY, directory, worker));
      }
      hasNoRelativePath = true;
    }
  }

  /**
   * Returns why some path is or may be relative. One that code builds from text is taken to be
   * absolute if some text that the code can see is, and none names something in the working
   * directory.
   */
  private Optional<String> findRelativePath() {
    List<@Nullable Object> given = new ArrayList<>(constants);
    given.addAll(reads.lambdas());
    InputContents visible = InputContents.of(withTextsOfCode(given), localNames());
    boolean buildsPaths = (reads.usesFiles() && reads.buildsPaths()) || visible.buildsDatabasePath;
    List<@Nullable String> relative = new ArrayList<>();
    relative.add(visible.database);
    if (reads.usesFiles() || buildsPaths) {
      InputContents found =
          buildsPaths || reads.startsPrograms() ? visible : InputContents.of(given, Set.of());
      relative.add(found.path);
      reads.paths().stream().filter(path -> !new File(path).isAbsolute()).forEach(relative::add);
      relative.add(found.text);
    }
    return relative.stream()
        .filter(Objects::nonNull)
        .findFirst()
        .map(path -> "'" + path + "' is a relative path")
        .or(
            () ->
                Optional.of("A task makes a path from text, none of which is absolute")
                    .filter(unused -> buildsPaths && !visible.hasAbsolutePath));
  }

  /** Returns some values, and the literals, properties, variables and fields that tasks read. */
  private List<@Nullable Object> withTextsOfCode(List<@Nullable Object> values) {
    List<@Nullable Object> all = new ArrayList<>(values);
    reads.texts().forEach(text -> all.add(text.replace("\u0001", "*")));
    reads.properties().forEach(name -> all.add(System.getProperty(name)));
    reads.variables().forEach(name -> all.add(System.getenv(name)));
    reads.statics().stream()
        .filter(field -> PATH_TYPES.contains(field.getType()) && reads.code().canRead(field))
        .forEach(field -> all.add(PrivateAccess.read(PrivateAccess.open(field), null)));
    return all;
  }

  private static Set<String> localNames() {
    Set<String> names = new HashSet<>(Set.of("."));
    names.addAll(List.of(Objects.requireNonNullElse(new File(DIRECTORY).list(), new String[0])));
    return names;
  }
}
