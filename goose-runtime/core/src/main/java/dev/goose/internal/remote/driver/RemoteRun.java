package dev.goose.internal.remote.driver;

import dev.goose.internal.codec.Codec;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.memory.Heap;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.remote.protocol.InputContents;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.remote.protocol.ValueSender;
import dev.goose.internal.storage.Deferred;
import dev.goose.internal.store.ValueStore;
import dev.goose.spi.NodeLostException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run on other JVMs as its driver sees it, over all its passes. Thread-safe. */
final class RemoteRun {
  /** How long the end of a pass or run waits for a worker, which may be frozen. */
  private static final Duration END_TIMEOUT = Duration.ofSeconds(5);

  /** The values that this JVM's runs offer to workers, whichever Goose they belong to. */
  private static final Map<UUID, ValueSender> SENDERS = new ConcurrentHashMap<>();

  final UUID id = UUID.randomUUID();
  final RemoteBackend backend;
  final Codec codec;

  /** The classes of the objects in the inputs, whose methods tasks may call. */
  private final Set<Class<?>> inputClasses;

  /** Has the flow's inputs and the outputs that have been delivered, for workers that need them. */
  final ValueStore values;

  final ValueSender sender;
  final LineageLimit lineageLimit = new LineageLimit(Heap.SIZE / 8);

  private final ShippedClassPath classPath;
  private final Pass.Source source;
  private final Program program;
  private final Map<RemoteWorker, WorkerChannel> channels = new ConcurrentHashMap<>();
  private final IdentityHashMap<Object, Long> inputIds = new IdentityHashMap<>();
  private final AtomicLong ids = new AtomicLong();
  private @Nullable RemotePass latest;
  private @Nullable EnvironmentCheck latestCheck;
  private @Nullable EncodedProgram encodedProgram;
  private boolean closed;

  RemoteRun(RemoteBackend backend, Pass first) {
    this.backend = backend;
    classPath = ShippedClassPath.of(backend.executor, first.run().loader());
    codec = classPath.codec;
    inputClasses = InputContents.of(first.constants(), Set.of()).classes;
    source = first.source();
    program = first.program();
    values = first.run().values();
    sender = new ValueSender(codec, values);
    first.forEachConstant((port, value) -> storeInput(port.name(), value));
    SENDERS.put(id, sender);
  }

  /** Answers a worker, which asks a driver only for values, and to print. */
  static byte[] answer(byte[] bytes) {
    return Peers.answer(
        bytes,
        request -> {
          if (request instanceof Messages.Print print) {
            print
                .lines()
                .forEach(line -> (line.error() ? System.err : System.out).println(line.text()));
            return new Messages.Nothing();
          }
          Messages.Download<?> download = (Messages.Download<?>) request;
          return ValueSender.serve(SENDERS.get(download.run()), download);
        });
  }

  /** Returns the placement of the next pass. A run has one pass at a time. */
  synchronized RemotePlacement begin(Pass pass) {
    var passId = new Messages.PassId(id, latest == null ? 0 : latest.id.ordinal() + 1);
    latest = new RemotePass(this, pass, passId);
    return latest.placement;
  }

  /**
   * Returns the check for a pass. A lazy run's passes share one, as each has fewer steps to come.
   */
  synchronized EnvironmentCheck environmentCheck(Pass pass, BitSet steps) {
    if (latestCheck == null || !latestCheck.covers(steps)) {
      latestCheck = new EnvironmentCheck(pass, steps, inputClasses);
    }
    return latestCheck;
  }

  synchronized RemotePass latest() {
    return Objects.requireNonNull(latest);
  }

  /** Returns the id of one of the flow's inputs, or null if the value is none. */
  synchronized @Nullable Long idOfInput(Object value) {
    if (value instanceof Deferred && !inputIds.containsKey(value)) {
      storeInput(
          "an input", value); // The run has put it in the input's place, to suit its readers.
    }
    return inputIds.get(value);
  }

  long nextId() {
    return ids.getAndIncrement();
  }

  WorkerChannel channel(RemoteWorker worker) {
    return channels.computeIfAbsent(worker, unused -> new WorkerChannel(this, worker));
  }

  /** Starts a worker's urgent frees, and returns whether any are under way. */
  boolean flush(RemoteWorker worker) {
    WorkerChannel channel = channels.get(worker);
    return channel != null && channel.flush();
  }

  Collection<WorkerChannel> channels() {
    return channels.values();
  }

  /** Returns the live values that would be lost with a worker. */
  Stream<RemoteValue> valuesRestingOn(RemoteWorker worker) {
    WorkerChannel channel = channels.get(worker);
    return channel == null
        ? Stream.of()
        : channel.held.stream().filter(value -> value.restsOn(worker));
  }

  /** Closes this run on one worker that has no job, and publishes what that has measured. */
  void endOn(RemoteWorker worker) {
    WorkerChannel channel = channels.get(worker);
    if (channel != null) {
      RemotePass ending = latest();
      var reply = channel.end(ending.id, true);
      Waiting.within(END_TIMEOUT, List.of(reply));
      Messages.EndReply ended = reply.getNow(null);
      if (ended != null) {
        ended.events().forEach(ending.pass.run().events());
        if (ended.fault() != null) {
          Peers.LOG.log(System.Logger.Level.WARNING, ended.fault());
        }
      }
    }
  }

  UUID programId() {
    return encodedProgram().id();
  }

  void install(RemoteWorker worker) throws NodeLostException {
    classPath.install(worker, programId(), encodedProgram().source());
  }

  /** Ends a pass on the workers that had a part in it, and publishes what they measured. */
  void end(Pass pass) {
    RemotePass ending;
    synchronized (this) {
      ending = latest;
    }
    if (ending == null || ending.pass != pass) {
      return; // It stopped before any worker heard of it.
    }
    ending.freeWhatLastsOnePass();
    // A resource may be slow to close, and the measurements are not to wait for that.
    boolean closing =
        !pass.run().effects().mayBeAskedAgain()
            && program.steps().stream()
                .noneMatch(step -> step.operation() instanceof Operation.Describe);
    tellWorkers(ending, closing).forEach(ended -> ended.events().forEach(pass.run().events()));
  }

  /** Frees all that the workers have, and throws if a resource did not close, as on one machine. */
  void close() {
    SENDERS.remove(id);
    sender.close();
    RemotePass last;
    synchronized (this) {
      last = closed ? null : latest;
    }
    for (Messages.EndReply ended :
        last == null ? List.<Messages.EndReply>of() : tellWorkers(last, true)) {
      if (ended.fault() != null) {
        throw new IllegalStateException(ended.fault());
      }
    }
  }

  private void storeInput(String name, Object input) {
    values.put(inputIds.computeIfAbsent(input, unused -> nextId()), input, name);
  }

  /** Tells all the workers at once, even if interrupted, and returns the replies that come. */
  private List<Messages.EndReply> tellWorkers(RemotePass ending, boolean closing) {
    synchronized (this) {
      closed |= closing;
    }
    var replies = channels().stream().map(channel -> channel.end(ending.id, closing)).toList();
    // One that is late will act on the request if it wakes, and be dropped if it does not.
    Waiting.within(END_TIMEOUT, replies);
    return replies.stream().map(reply -> reply.getNow(null)).filter(Objects::nonNull).toList();
  }

  private synchronized EncodedProgram encodedProgram() {
    if (encodedProgram == null) {
      encodedProgram = EncodedProgram.of(source, program, classPath);
    }
    return encodedProgram;
  }
}
