package dev.goose.ignite;

import dev.goose.internal.codec.Codec;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.execute.RunContext;
import dev.goose.internal.program.Operation;
import dev.goose.internal.program.Program;
import dev.goose.internal.storage.Deferred;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run as its driver sees it, over all its passes. Thread-safe. */
final class Session implements RunContext.Attachment {
  /** How long the end of a pass or run waits for a worker, which may be frozen. */
  private static final Duration PARTING = Duration.ofSeconds(5);

  final UUID id = UUID.randomUUID();
  final Driver driver;
  final Codec codec;

  /** The classes of the objects in the inputs, whose methods tasks may call. */
  final Set<Class<?>> inputClasses;

  /** The flow's inputs and the outputs that have been delivered, for workers that need them. */
  final Depot depot;

  /** Whether any worker has run anything. */
  volatile boolean begun;

  private final ShippedClassPath classPath;
  private final Pass.Source source;
  private final Program program;
  private final Map<Member, Contact> contacts = new ConcurrentHashMap<>();
  private final IdentityHashMap<Object, Long> inputIds = new IdentityHashMap<>();
  private final AtomicLong ids = new AtomicLong();
  private @Nullable Mission latest;
  private @Nullable Shipment shipment;
  private boolean closed;

  Session(Driver driver, ShippedClassPath classPath, Pass first) {
    this.driver = driver;
    this.classPath = classPath;
    codec = classPath.codec;
    inputClasses = InputContents.of(first.setting().constants(), Set.of()).classes;
    source = first.setting().source();
    program = first.program();
    depot = new Depot(codec, first.run().scratch());
    first.forEachConstant(this::offer);
  }

  /** Returns what the driver keeps for a pass. A run has one pass at a time. */
  synchronized Mission mission(Pass pass) {
    if (latest == null || latest.pass != pass) {
      var passId = new Messages.PassId(id, latest == null ? 0 : latest.id.ordinal() + 1);
      latest = new Mission(this, pass, passId);
    }
    return latest;
  }

  /** Returns the id of one of the flow's inputs, or null if the value is none. */
  synchronized @Nullable Long idOfInput(Object value) {
    if (value instanceof Deferred && !inputIds.containsKey(value)) {
      offer("an input", value); // The run has put it in the input's place, to suit its readers.
    }
    return inputIds.get(value);
  }

  long nextId() {
    return ids.getAndIncrement();
  }

  Contact contact(Member member) {
    return contacts.computeIfAbsent(member, unused -> new Contact(this, member));
  }

  Iterable<Contact> contacts() {
    return contacts.values();
  }

  UUID programId() {
    return shipment().id();
  }

  void install(Member member) throws NodeLostException {
    classPath.install(member, programId(), shipment().source());
  }

  /** Ends a pass on the workers that had a part in it, and gives it their measures. */
  void conclude(Pass pass) {
    Mission mission;
    synchronized (this) {
      mission = latest;
    }
    if (mission == null || mission.pass != pass) {
      return; // It stopped before any worker heard of it.
    }
    mission.freeWhatLastsOnePass();
    // A resource may be slow to close, and the measures are not to wait for that.
    boolean closing =
        pass.run().hasOnePass()
            && pass.program().steps().stream()
                .noneMatch(step -> step.operation() instanceof Operation.Describe);
    end(
        mission,
        closing,
        (member, ended) -> {
          Messages.Measures measures = ended.measures();
          if (measures != null) {
            pass.include(measures.tallies(), measures.spans().unpack());
            pass.run().scratch().include(member, measures.files(), measures.passedBudget());
            measures.notes().forEach(note -> note.copyTo(pass.run().journal()));
          }
        });
  }

  @Override
  public void close() {
    Mission last;
    synchronized (this) {
      last = closed ? null : latest;
    }
    try {
      if (last != null) {
        end(
            last,
            true,
            (member, ended) -> {
              if (ended.fault() != null) {
                throw new IllegalStateException(ended.fault()); // As it is on one machine.
              }
            });
      }
    } finally {
      driver.forget(this);
    }
  }

  private void offer(String name, Object input) {
    depot.put(inputIds.computeIfAbsent(input, unused -> nextId()), input, name);
  }

  /** Tells all the workers at once, even if interrupted, and passes on the replies that come. */
  private void end(Mission mission, boolean closing, BiConsumer<Member, Messages.Ended> reader) {
    synchronized (this) {
      closed |= closing;
    }
    Map<Member, CompletableFuture<Messages.@Nullable Ended>> replies = new LinkedHashMap<>();
    contacts.forEach((member, contact) -> replies.put(member, contact.end(mission.id, closing)));
    // One that is late will act on the request if it wakes, and be dropped if it does not.
    Waiting.within(
        PARTING, CompletableFuture.allOf(replies.values().toArray(CompletableFuture[]::new)));
    replies.forEach(
        (member, reply) -> {
          Messages.Ended ended = reply.exceptionally(fault -> warn(member, fault)).getNow(null);
          if (ended != null) {
            member.diskBytes = ended.diskBytes();
            reader.accept(member, ended);
          }
        });
  }

  /** A fault in tidying up must not take the place of a run's result, or of why it has none. */
  private static Messages.@Nullable Ended warn(Member member, Throwable fault) {
    Node.LOG.log(
        System.Logger.Level.WARNING,
        "Could not end a run on '%s': %s".formatted(member, fault.getMessage()));
    return null;
  }

  private synchronized Shipment shipment() {
    if (shipment == null) {
      shipment = Shipment.of(source, program, classPath);
    }
    return shipment;
  }
}
