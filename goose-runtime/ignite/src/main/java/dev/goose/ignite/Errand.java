package dev.goose.ignite;

import dev.goose.codec.CodecException;
import dev.goose.execute.Pass;
import dev.goose.ignite.Messages.Ref;
import dev.goose.program.Keys;
import dev.goose.schedule.Calls;
import dev.goose.schedule.Gathered;
import dev.goose.schedule.Handle;
import dev.goose.schedule.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One trip to a worker with a slice of each of some jobs, which then move on as far as it got. */
final class Errand {
  private record Part(Calls calls, Slice slice, List<Object> inputs) {}

  private final Session session;
  private final Pass pass;
  private final Member member;
  private final List<Part> parts = new ArrayList<>();

  /** The remote inputs, by the id that each had when it was sent. */
  private final Map<Long, Remote> sent = new HashMap<>();

  private long roundTripNanos;
  private boolean mayHaveRun;

  Errand(Session session, Pass pass, Member member) {
    this.session = session;
    this.pass = pass;
    this.member = member;
  }

  void add(Calls calls, Slice slice) {
    parts.add(new Part(calls, slice, calls.inputsOf(slice)));
  }

  /** Returns the inputs of which no copy is left. */
  List<Remote> lostInputs() {
    List<Remote> lost = new ArrayList<>();
    for (Part part : parts) {
      for (Object input : part.inputs()) {
        Remote.forEachIn(
            input,
            remote -> {
              if (!remote.isAvailable()) {
                lost.add(remote);
              }
            });
      }
    }
    return lost;
  }

  /** Makes the trip, and returns the worker's account, or null if the jobs did not move. */
  Messages.@Nullable Done run(long expectedNanos) {
    List<Messages.Order> orders = new ArrayList<>();
    for (Part part : parts) {
      orders.add(
          new Messages.Order(part.slice(), part.inputs().stream().map(this::refOf).toList()));
    }
    Messages.Reply reply = send(new Messages.Batch(orders, expectedNanos));
    if (reply instanceof Messages.Done done) {
      member.diskBytes = done.diskBytes();
      sent.forEach((id, remote) -> remote.copiedTo(member, id));
      for (int i = 0; i < parts.size(); i++) {
        advance(parts.get(i), done.results().get(i));
      }
      return done;
    }
    sent.values().forEach(remote -> remote.origin.uses.decrementAndGet());
    if (reply instanceof Messages.Unreachable unreachable) {
      mayHaveRun = false;
      for (long id : unreachable.ids()) {
        Remote remote = sent.get(id);
        if (remote == null) {
          throw new IllegalStateException(
              "Worker '" + member + "' cannot reach the driver, to fetch an input");
        }
        remote.lose(id);
      }
    }
    return null;
  }

  /** Returns whether the worker was lost after it may have started. */
  boolean mayHaveRun() {
    return mayHaveRun;
  }

  long roundTripNanos() {
    return roundTripNanos;
  }

  private Messages.@Nullable Reply send(Messages.Batch batch) {
    try {
      session.open(member, pass);
      long start = System.nanoTime();
      var work =
          new Messages.Work(session.id, session.takeFrees(member), session.codec.encode(batch));
      mayHaveRun = member.alive;
      Object reply = session.codec.decode(session.driver.node().call(member.id, work));
      roundTripNanos = System.nanoTime() - start;
      return (Messages.Reply) Objects.requireNonNull(reply);
    } catch (NodeLostException e) {
      session.driver.drop(member);
      return null;
    } catch (CodecException e) {
      throw new IllegalStateException(
          "A key of '" + parts.get(0).calls().step() + "' cannot travel: " + e.getMessage(), e);
    }
  }

  private Ref refOf(Object handle) {
    if (handle instanceof Remote remote) {
      // Counted first, so that a recovery never swaps a value that is about to be read.
      remote.origin.uses.incrementAndGet();
      Messages.Stored stored = remote.locate();
      if (sent.put(stored.id(), remote) != null) {
        remote.origin.uses.decrementAndGet();
      }
      return stored;
    } else if (handle instanceof Handle.Failed failed) {
      return new Messages.Failed(failed.failure());
    } else if (handle instanceof Gathered gathered) {
      List<Messages.KeyList> axes =
          gathered.axes().stream().map(keys -> new Messages.KeyList(keys.asList())).toList();
      return new Messages.Bundle(
          axes, gathered.cells().stream().map(this::refOf).toList(), gathered.hasOutcomes());
    }
    Ref input = session.input(handle);
    return input != null ? input : new Messages.Inline(Handle.valueOf(handle));
  }

  private void advance(Part part, Messages.Result result) {
    Lineage lineage = new Lineage(part.slice().upTo(result.stop()), part.inputs());
    result
        .written()
        .forEach((register, ref) -> lineage.outputs.put(register, handleOf(ref, lineage)));
    part.calls().follow(result.stop(), lineage.outputs, result.nanos());
  }

  private Object handleOf(Ref ref, Lineage origin) {
    if (ref instanceof Messages.Made made) {
      return new Remote(session, pass.program().ports().get(made.port()), origin, made, member);
    }
    origin.uses.incrementAndGet(); // The driver has this one, and may already have acted on it.
    if (ref instanceof Messages.Failed failed) {
      return new Handle.Failed(failed.failure());
    }
    return ref instanceof Messages.KeyList keys ? Keys.of("keys", keys.keys()) : Handle.of(null);
  }
}
