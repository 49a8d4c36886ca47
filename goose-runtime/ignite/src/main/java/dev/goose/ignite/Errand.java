package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.ignite.Messages.Held;
import dev.goose.ignite.Messages.Source;
import dev.goose.ignite.Messages.Stored;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.program.Port;
import dev.goose.internal.program.Program;
import dev.goose.internal.program.Step;
import dev.goose.internal.schedule.JobCursor;
import dev.goose.internal.schedule.JobSlice;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Sends a worker a slice of each of some jobs, which then move on as far as it got. */
final class Errand {
  /** A gather of more cells than this is built once on each worker, and kept. */
  private static final int MOST_CELLS_RESENT = 32;

  private record Piece(JobCursor calls, JobSlice slice, List<Object> inputs) {
    static Piece of(JobCursor calls, int count) {
      JobSlice slice = calls.slice(count);
      return new Piece(calls, slice, calls.inputsOf(slice));
    }
  }

  final Member member;

  private final Mission mission;
  private final Session session;
  private final Program program;
  private final Pass.@Nullable Brief original;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<Messages.Part> parts = new ArrayList<>();
  private final List<Source> sources = new ArrayList<>();
  private final IdentityHashMap<Object, Held> held = new IdentityHashMap<>();

  /** The remote values that it reads, by their place among the sources. */
  private final Map<Integer, Remote> remotes = new HashMap<>();

  private final List<Long> flowInputs = new ArrayList<>();
  private final List<Mission.Kept> gathers = new ArrayList<>();
  private final long id;
  private boolean mayHaveRun;

  // Guarded by this, which a reclaim holds from its request until it has acted on the reply.
  private boolean answered;
  private boolean reclaimed;
  private final List<Remote> beingRead = new ArrayList<>();

  Errand(Mission mission, Member member, Load load, Pass.@Nullable Brief original) {
    this.mission = mission;
    this.member = member;
    this.original = original;
    session = mission.session;
    program = mission.pass.program();
    id = session.nextId();
    for (Load.Share share : load.shares) {
      Piece piece = Piece.of(share.calls(), share.count());
      pieces.add(piece);
      parts.add(new Messages.Part(piece.slice(), refsOf(piece.inputs())));
    }
    beingRead.addAll(remotes.values());
  }

  /** Returns the inputs of which no copy is left. */
  List<Remote> lostInputs() {
    return remotes.values().stream().filter(remote -> !remote.isAvailable()).toList();
  }

  List<JobSlice> slices() {
    return pieces.stream().map(Piece::slice).toList();
  }

  /** Makes the trip, and returns the worker's account, or null if the jobs did not move. */
  Messages.@Nullable Account run() {
    remotes.forEach(
        (place, remote) -> {
          // Counted first, so that a recovery never swaps a value that is about to be read.
          remote.origin.uses.incrementAndGet();
          sources.set(place, remote.locate(member.node));
        });
    long start = System.nanoTime();
    Messages.Reply reply = send();
    return accept(reply, System.nanoTime() - start);
  }

  /**
   * Asks the worker to stop after the call that it is making. If it agrees, the jobs move on to
   * that call, which is then all that this errand has.
   *
   * @param onReclaimed hears, before the errand can end, the position of that call's job
   */
  synchronized void reclaim(IntConsumer onReclaimed) {
    try {
      if (answered
          || !(member.call(new Messages.Reclaim(session.id, id))
              instanceof Messages.Reclaimed reply)) {
        return;
      }
      List<?> results = (List<?>) read(reply.results());
      session.begun = true;
      noteCopies(Set.of());
      for (int i = 0; i < results.size(); i++) {
        Messages.Result result = (Messages.Result) results.get(i);
        advance(pieces.get(i), result);
        mission.pass.countDone(result.stop().settled());
      }
      Piece running = Piece.of(pieces.get(results.size() - 1).calls(), 1);
      // What the finished calls read stays counted as used.
      beingRead.clear();
      running.inputs().forEach(input -> Remote.forEachIn(input, beingRead::add));
      beingRead.forEach(remote -> remote.origin.uses.incrementAndGet());
      pieces.clear();
      pieces.add(running);
      reclaimed = true;
      onReclaimed.accept(results.size() - 1);
    } catch (NodeLostException e) {
      // The errand itself will find that out.
    }
  }

  private synchronized Messages.@Nullable Account accept(
      Messages.@Nullable Reply reply, long nanos) {
    answered = true;
    if (reply instanceof Messages.Ran ran) {
      Messages.Account account = (Messages.Account) read(ran.account());
      if (account.reclaimed() != reclaimed) {
        mayHaveRun = true; // The worker was lost between its two replies.
        return null;
      }
      session.begun = true;
      member.diskBytes = account.diskBytes();
      if (!reclaimed) {
        session.driver.dispatcher.measure(nanos, account);
        noteCopies(Set.of());
      }
      for (int i = 0; i < pieces.size(); i++) {
        mission.time(pieces.get(i).slice(), account.results().get(i));
        advance(pieces.get(i), account.results().get(i));
      }
      return account;
    }
    beingRead.forEach(remote -> remote.origin.uses.decrementAndGet());
    if (reply instanceof Messages.Declined declined) {
      noteCopies(Set.copyOf(declined.missing()));
      gathers.forEach(kept -> kept.holders().remove(member));
    }
    return null;
  }

  /** Returns whether the worker was lost after it may have started. */
  boolean mayHaveRun() {
    return mayHaveRun;
  }

  private Messages.@Nullable Reply send() {
    byte[] batch = write();
    boolean wasAlive = member.alive;
    try {
      return session.contact(member).work(mission, id, flowInputs, batch);
    } catch (NodeLostException e) {
      mayHaveRun = wasAlive;
      return null;
    }
  }

  private byte[] write() {
    long expected = mission.pass.scheduler().batchNanos();
    try {
      return session.codec.encode(new Messages.Batch(sources, parts, expected, original));
    } catch (CodecException e) {
      slices().forEach(this::checkKeys);
      throw new GooseException(
          "The inputs of '%s' cannot travel between machines: %s"
              .formatted(pieces.get(0).calls().step(), e.getMessage()),
          e);
    }
  }

  private void checkKeys(JobSlice slice) {
    for (int call = 0; call < slice.size(); call++) {
      Step step = slice.stepOf(program, call);
      try {
        session.codec.encode(slice.keysOf(step, call));
      } catch (CodecException e) {
        throw new GooseException(
            "A key of '%s' cannot travel between machines: %s".formatted(step, e.getMessage()), e);
      }
    }
  }

  private Object read(byte[] reply) {
    try {
      return Objects.requireNonNull(session.codec.decode(reply));
    } catch (CodecException e) {
      throw new GooseException(
          "Could not read what worker '%s' sent back for '%s': %s"
              .formatted(member, pieces.get(0).calls().step(), e.getMessage()),
          e);
    }
  }

  private void noteCopies(Set<Long> missing) {
    remotes.forEach(
        (place, remote) -> {
          long value = ((Stored) sources.get(place)).id();
          if (missing.contains(value)) {
            remote.lose(value);
          } else if (remote.copiedTo(member, value)) {
            mission.copied.add(remote);
          }
        });
    gathers.forEach(kept -> kept.holders().add(member));
  }

  private List<@Nullable Object> refsOf(List<Object> handles) {
    List<@Nullable Object> refs = new ArrayList<>(handles.size());
    handles.forEach(handle -> refs.add(refOf(handle)));
    return refs;
  }

  private @Nullable Object refOf(Object handle) {
    if (Messages.isScalar(handle)) {
      return handle;
    } else if (handle instanceof Handle.Failed failed) {
      return new Messages.Failed(failed.failure());
    }
    Held known = held.get(handle);
    if (known == null) {
      Source source = sourceOf(handle);
      if (source == null) {
        return Handle.valueOf(handle); // It is a key, or null.
      }
      known = new Held(sources.size());
      sources.add(source);
      held.put(handle, known);
    }
    return known;
  }

  private @Nullable Source sourceOf(Object handle) {
    if (handle instanceof Remote remote) {
      remotes.put(sources.size(), remote);
      return Remote.NOWHERE; // Until the moment of sending.
    } else if (handle instanceof Gathered gathered) {
      return sourceOf(gathered);
    }
    Long input = session.idOfInput(handle);
    if (input == null) {
      return null;
    }
    flowInputs.add(input);
    return new Stored(input, List.of(member.node.id));
  }

  private Source sourceOf(Gathered gathered) {
    Long keptAs = null;
    if (gathered.cells().size() > MOST_CELLS_RESENT) {
      Mission.Kept kept = mission.kept(gathered);
      gathers.add(kept);
      if (kept.holders().contains(member)) {
        return new Stored(kept.id(), List.of());
      }
      keptAs = kept.id();
    }
    List<Messages.KeyList> axes = new ArrayList<>();
    gathered.axes().forEach(keys -> axes.add(Messages.KeyList.of(keys)));
    return new Messages.Bundle(keptAs, axes, refsOf(gathered.cells()), gathered.hasOutcomes());
  }

  private void advance(Piece piece, Messages.Result result) {
    Pass.Brief brief = Objects.requireNonNullElse(original, mission.brief);
    Lineage lineage = new Lineage(piece.slice(), result.stop().calls(), piece.inputs(), brief);
    List<Object> handles = new ArrayList<>(result.registers().length);
    for (int register : result.registers()) {
      handles.add(handleOf(result.written().get(handles.size()), register, lineage));
    }
    piece.calls().follow(result.stop(), result.registers(), handles, result.nanos());
  }

  private Object handleOf(@Nullable Object written, int register, Lineage origin) {
    if (written instanceof Messages.Made made) {
      Port port = program.ports().get(made.port());
      Remote remote = new Remote(session, port, origin, made, member);
      origin.outputs.add(new Lineage.Output(register, remote));
      return remote;
    }
    origin.uses.incrementAndGet(); // The driver has this one, and may already have acted on it.
    if (written instanceof Messages.Failed failed) {
      return new Handle.Failed(failed.failure());
    }
    return written instanceof Messages.KeyList keys ? keys.toKeys() : Handle.of(written);
  }
}
