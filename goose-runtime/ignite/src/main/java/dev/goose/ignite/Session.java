package dev.goose.ignite;

import dev.goose.codec.Codec;
import dev.goose.codec.CodecException;
import dev.goose.execute.Pass;
import dev.goose.execute.RunContext;
import dev.goose.storage.ScratchSpace;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One run as its driver sees it: which workers know of it, and what each is yet to free. */
final class Session implements RunContext.Attachment {
  /** A program as bytes, and the id under which workers keep it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Shipment(UUID id, byte[] source) {}

  /** What the run has to do with one worker. */
  private static final class Contact {
    private final Object opening = new Object();

    /** Held while frees are on their way, so that a pass can end with none in flight. */
    private final Object freeing = new Object();

    private volatile @Nullable Pass open;
    private List<Long> toFree = new ArrayList<>();
    private boolean urgent;
  }

  final UUID id = UUID.randomUUID();
  final Driver driver;
  final Codec codec;
  final Fetcher fetcher;

  /** The flow's inputs, which workers fetch if and when they need them. */
  final Depot depot;

  /** Held while lost values are made again, so that each is made once. */
  final Object recovering = new Object();

  /**
   * The values that the driver holds, which a worker need keep only for the pass that reads them.
   */
  final Queue<Remote> delivered = new ConcurrentLinkedQueue<>();

  private final ClassPath classPath;
  private final Map<Member, Contact> contacts = new ConcurrentHashMap<>();
  private final IdentityHashMap<Object, Long> inputIds = new IdentityHashMap<>();
  private volatile boolean closed;

  Session(Driver driver, Driver.Code code, ScratchSpace scratch) {
    this.driver = driver;
    codec = code.codec();
    classPath = code.classPath();
    depot = new Depot(codec, scratch);
    fetcher = new Fetcher(driver.node(), id, codec, scratch);
  }

  /** Returns where workers can fetch one of the flow's inputs, or null if the value is none. */
  synchronized Messages.@Nullable Stored input(Object value) {
    Long known = inputIds.get(value);
    return known == null ? null : new Messages.Stored(known, -1, List.of(driver.node().id()));
  }

  synchronized void offerInput(String name, Object value) {
    long next = inputIds.size();
    if (inputIds.putIfAbsent(value, next) == null) {
      depot.put(next, value, name);
    }
  }

  /** Readies a worker for a pass, unless it is already. */
  void open(Member member, Pass pass) throws NodeLostException {
    Contact contact = contact(member);
    synchronized (contact.opening) {
      if (contact.open != pass) {
        member.supply(driver.node(), classPath);
        Pass.Source source = pass.setting().source();
        Shipment shipment =
            source
                .blueprint()
                .derived(
                    List.of(classPath, source.overridden()), Shipment.class, () -> ship(source));
        driver
            .node()
            .call(
                member.id,
                new Messages.Open(
                    id,
                    driver.node().id(),
                    member.firstId,
                    classPath.hashes(),
                    shipment.id(),
                    shipment.source(),
                    codec.encode(pass.brief()),
                    pass.run().scratch().now()));
        contact.open = pass;
        if (closed) {
          // The run ended meanwhile, perhaps before this worker knew of it.
          driver.node().call(member.id, new Messages.Close(id));
        }
      }
    }
  }

  /** Notes a value to free. Small ones wait for the next message to their worker. */
  void free(Member member, long value, boolean urgent) {
    Contact contact = contact(member);
    synchronized (contact) {
      contact.toFree.add(value);
      contact.urgent |= urgent;
    }
  }

  /** Returns the values that a worker is yet to be told to free, for the caller to tell it. */
  List<Long> takeFrees(Member member) {
    Contact contact = contact(member);
    synchronized (contact) {
      List<Long> ids = contact.toFree;
      contact.toFree = new ArrayList<>();
      contact.urgent = false;
      return ids;
    }
  }

  /** Tells each worker of the large values and files that it can free, and waits until it has. */
  void flush() {
    contacts.forEach(
        (member, contact) -> {
          boolean urgent;
          synchronized (contact) {
            urgent = contact.urgent;
          }
          if (urgent && member.alive && !closed) {
            synchronized (contact.freeing) {
              driver
                  .tell(member, new Messages.Free(id, takeFrees(member)))
                  .ifPresent(bytes -> member.diskBytes = bytes);
            }
          }
        });
  }

  /** Ends a pass on the workers that had a part in it, and gives it their measures. */
  void conclude(Pass pass) {
    delivered.forEach(Remote::freeCopies);
    List<Member> members = new ArrayList<>(contacts.keySet());
    members.removeIf(member -> contact(member).open != pass);
    driver
        .tellAll(members, this::endPass)
        .forEach(
            (member, reply) -> {
              var measures = (Messages.Measures) Objects.requireNonNull(codec.decode(reply));
              member.diskBytes = measures.diskBytes();
              pass.include(measures.tallies(), measures.spans());
              pass.run().scratch().include(member, measures.files(), measures.passedBudget());
              measures.notes().forEach(note -> note.copyTo(pass.run().journal()));
            });
    flush();
  }

  @Override
  public void close() {
    closed = true;
    try {
      driver.tellAll(List.copyOf(contacts.keySet()), member -> new Messages.Close(id));
    } finally {
      driver.forget(this);
    }
  }

  private Messages.EndPass endPass(Member member) {
    synchronized (contact(member).freeing) {
      return new Messages.EndPass(id, takeFrees(member));
    }
  }

  private Contact contact(Member member) {
    return contacts.computeIfAbsent(member, unused -> new Contact());
  }

  private Shipment ship(Pass.Source source) {
    try {
      return new Shipment(UUID.randomUUID(), codec.encode(source));
    } catch (CodecException e) {
      throw new IllegalStateException(
          "The code of %s cannot travel to the workers, because of something that a task's lambda captures: %s"
              .formatted(source.blueprint(), e.getMessage()),
          e);
    }
  }
}
