package dev.goose.ignite;

import dev.goose.ignite.Messages.Stored;
import dev.goose.internal.codec.CodecException;
import dev.goose.internal.execute.Pass;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Brings a completed pass's values to the driver, making again any that are lost on the way. */
record Delivery(Mission mission) {
  /** Waits for some work, unless the verdict is reached first. An interrupt cancels the pass. */
  static void await(PassStatus status, Future<?> work, Runnable tick) {
    while (!status.hasEnded() && !Waiting.within(Waiting.POLL, work)) {
      if (Thread.currentThread().isInterrupted()) {
        status.end(new PassStatus.Cancelled());
      }
      tick.run();
    }
  }

  /** Returns a handle in this JVM, which means nothing if the verdict has been reached. */
  Object fetch(Object handle) {
    PassStatus status = mission.pass.status();
    List<Remote> wanted = new ArrayList<>();
    Remote.forEachIn(handle, wanted::add);
    attempt(() -> wanted.forEach(this::deliverCopy));
    wanted.removeIf(Remote::isDelivered);
    Driver driver = mission.session.driver;
    while (!wanted.isEmpty() && !status.hasEnded()) {
      Node node = driver.node();
      if (node == null || !wanted.stream().allMatch(Remote::isAvailable)) {
        driver.dispatcher.recover(mission, wanted);
      } else {
        // On another thread, as a call to a worker can be neither interrupted nor cancelled.
        List<Remote> rest = List.copyOf(wanted);
        Future<?> download =
            CompletableFuture.runAsync(() -> attempt(() -> download(node, rest)), driver.threads);
        await(status, download, () -> {});
        Waiting.within(Dispatcher.GRACE, download);
        wanted.removeIf(Remote::isDelivered);
      }
    }
    return status.hasEnded() ? Handle.of(null) : localised(handle);
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      mission.pass.status().end(new PassStatus.Crashed(e));
    }
  }

  private void deliverCopy(Remote remote) {
    byte[] copy = remote.copy();
    try {
      if (copy != null) {
        Object value = mission.session.codec.decode(copy);
        remote.deliver(mission.pass.handleOf(remote.port, value, List.of()));
      }
    } catch (CodecException e) {
      throw Depot.cannotTravel(remote.port.name(), e);
    }
  }

  private void download(Node node, List<Remote> wanted) {
    Pass pass = mission.pass;
    List<Stored> located = new ArrayList<>();
    Map<Long, Remote> byId = new HashMap<>();
    for (Remote remote : wanted) {
      Stored stored = remote.locate(node);
      located.add(stored);
      byId.put(stored.id(), remote);
    }
    Fetcher fetcher =
        new Fetcher(
            node,
            mission.session.id,
            mission.session.codec,
            pass.run().scratch(),
            pass.status()::hasEnded,
            (id, name, value, files) -> {
              Remote remote = Objects.requireNonNull(byId.get(id));
              remote.deliver(pass.handleOf(remote.port, value, files));
            });
    for (long id : fetcher.fetch(located, List.of())) {
      if (!pass.status().hasEnded()) {
        Objects.requireNonNull(byId.get(id)).lose(id);
      }
    }
  }

  private static Object localised(Object handle) {
    if (handle instanceof Gathered gathered) {
      Object[] cells = gathered.cells().stream().map(Delivery::localised).toArray();
      return Gathered.of(gathered.axes(), cells, gathered.hasOutcomes());
    }
    return handle instanceof Remote remote ? remote.takeDelivered() : handle;
  }
}
