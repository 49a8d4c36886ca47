package dev.goose.internal.remote.driver;

import dev.goose.internal.codec.CodecException;
import dev.goose.internal.dispatch.Pass;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.remote.protocol.ValueSender;
import dev.goose.internal.schedule.PassStatus;
import dev.goose.internal.store.Gathered;
import dev.goose.internal.store.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** Brings a completed pass's values to the driver, computing again any that are lost on the way. */
final class OutputDownload {
  private final RemotePass remote;
  private final RemoteRun run;
  private final Pass pass;
  private final ValueDownload download;

  OutputDownload(RemotePass remote) {
    this.remote = remote;
    run = remote.run;
    pass = remote.pass;
    download = new ValueDownload(remote);
  }

  /** Returns a handle in this JVM, which means nothing if the pass has ended. */
  Object fetch(Object handle) {
    List<RemoteValue> wanted = new ArrayList<>();
    RemoteValue.forEachIn(handle, wanted::add);
    orCrash(() -> wanted.forEach(this::deliverCopy));
    wanted.removeIf(RemoteValue::isDelivered);
    while (!wanted.isEmpty() && !pass.status().hasEnded()) {
      run.backend.workers.refresh();
      if (wanted.stream().allMatch(RemoteValue::isAvailable)) {
        // On another thread, as a call to a worker can be neither interrupted nor cancelled.
        List<RemoteValue> rest = List.copyOf(wanted);
        await(
            List.of(
                run.backend.threads.submit(
                    () -> orCrash(() -> download.fetch(rest, pass.status()::hasEnded)))));
        wanted.removeIf(RemoteValue::isDelivered);
      } else {
        remote.placement.recover(wanted);
      }
    }
    return pass.status().hasEnded() ? Handle.of(null) : localised(handle);
  }

  /** Waits for some work, or a little after the pass ends. An interrupt cancels the pass. */
  private void await(List<Future<?>> work) {
    while (!pass.status().hasEnded() && !Waiting.within(Waiting.POLL, work)) {
      if (Thread.currentThread().isInterrupted()) {
        pass.status().end(new PassStatus.Cancelled());
      }
    }
    Waiting.within(Timeouts.GRACE, work);
  }

  private void orCrash(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      pass.crash(e);
    }
  }

  private void deliverCopy(RemoteValue value) {
    byte[] copy = value.copy();
    try {
      if (copy != null) {
        download.deliver(value, value.id(), run.codec.decode(copy), List.of());
      }
    } catch (CodecException e) {
      throw ValueSender.cannotTravel(value.port.name(), e);
    }
  }

  private static Object localised(Object handle) {
    if (handle instanceof Gathered gathered) {
      Object[] cells = gathered.cells().stream().map(OutputDownload::localised).toArray();
      return Gathered.of(gathered.axes(), cells, gathered.hasOutcomes());
    }
    return handle instanceof RemoteValue value ? value.takeDelivered() : handle;
  }
}
