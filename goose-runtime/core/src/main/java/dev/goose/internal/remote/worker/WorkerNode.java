package dev.goose.internal.remote.worker;

import dev.goose.GooseException;
import dev.goose.internal.dispatch.ThreadCache;
import dev.goose.internal.dispatch.Waiting;
import dev.goose.internal.events.RunEvent;
import dev.goose.internal.execute.Timeouts;
import dev.goose.internal.memory.Headroom;
import dev.goose.internal.remote.protocol.DriverEnvironment;
import dev.goose.internal.remote.protocol.Messages;
import dev.goose.internal.remote.protocol.Messages.PassId;
import dev.goose.internal.remote.protocol.Messages.Request;
import dev.goose.internal.remote.protocol.Peers;
import dev.goose.internal.remote.protocol.ValueSender;
import dev.goose.internal.storage.LruCache;
import dev.goose.internal.storage.MachineLimits;
import dev.goose.internal.storage.StorageOptions;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.NodeFolder;
import dev.goose.spi.Transport;
import dev.goose.spi.WorkerService;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers the requests that come to a worker, from any number of drivers. Thread-safe. */
public final class WorkerNode {
  private static final int MOST_REMEMBERED = 1_000;

  private final WorkerService.Options options;
  private final WorkerRun.Host host;
  private final Messages.WorkerDescription description;
  private final MachineLimits limits;
  private final NodeFolder jarFolder;
  private final ProgramCache programs;
  private final ThreadCache threads = new ThreadCache("goose-worker");

  /** Held while a pass is opened, which may run the user's static initialisers. */
  private final Object opening = new Object();

  /** It is added to and taken from under this object's monitor. */
  private final Map<UUID, WorkerRun> runs = new ConcurrentHashMap<>();

  // The passes that have ended, and when drivers went, since the news can overtake a job of theirs.
  private final LruCache<PassId, PassId> endedPasses = new LruCache<>(MOST_REMEMBERED);
  private final LruCache<String, Long> goneDrivers = new LruCache<>(MOST_REMEMBERED);

  /** Those of the latest gangs' jobs, since a value can come before its job, or after it. */
  private final LruCache<Messages.JobId, Mailbox> mailboxes = new LruCache<>(MOST_REMEMBERED);

  public WorkerNode(Transport transport, WorkerService.Options options) {
    this.options = options;
    WorkerSpec spec = options.spec();
    jarFolder = NodeFolder.in(options.scratch());
    programs =
        new ProgramCache(
            jarFolder.path(),
            options.sharesDisk() ? null : JarStore.in(options.scratch(), jarFolder.path()),
            options.sharedPackages());
    TaskOutput.install();
    if (!options.sharesDisk()) {
      threads.execute(OwnJars::get);
    }
    limits = MachineLimits.ofWorker(spec.cores(), spec.memory());
    host =
        new WorkerRun.Host(
            spec.name(),
            new Peers(transport),
            new Semaphore(spec.cores(), true),
            new Timeouts(threads::submit),
            this::diskBytes,
            this::mailboxOf,
            options.sharesDisk());
    description =
        new Messages.WorkerDescription(
            spec,
            options.storageBudget(),
            options.sharesDisk(),
            Path.of("").toAbsolutePath().toString(),
            Charset.defaultCharset().name());
  }

  public byte[] answer(byte[] request) {
    Headroom.await(); // A task may have filled the heap for now.
    return request.length == 0 ? Peers.replyOf(description) : Peers.answer(request, this::handle);
  }

  /** Frees what a node that has gone left here, away from the thread that tracks membership. */
  public synchronized void forget(String gone) {
    goneDrivers.forget(gone);
    goneDrivers.get(gone, unused -> System.nanoTime());
    List<WorkerRun> orphans = take(run -> run.driver.equals(gone));
    threads.execute(
        () -> {
          abandon(orphans);
          programs.forget(gone);
        });
  }

  public void close() {
    abandon(take(run -> true));
    jarFolder.close();
    limits.close();
    threads.close();
  }

  private Object handle(Request<?> request) {
    if (request instanceof Messages.RunJob job) {
      return run(job);
    } else if (request instanceof Messages.Forward value) {
      mailboxOf(value.reader()).put(value);
    } else if (request instanceof Messages.StopWaiting stop) {
      mailboxOf(stop.job()).close();
    } else if (request instanceof Messages.Reclaim reclaim) {
      WorkerPass pass = find(reclaim.pass());
      JobExecution job = pass == null ? null : pass.job(reclaim.job());
      Messages.Reply soFar = job == null ? null : job.reclaim(reclaim.messageNanos());
      return soFar == null ? new Messages.Declined(List.of()) : soFar;
    } else if (request instanceof Messages.EndPass end) {
      return end(end);
    } else if (request instanceof Messages.Download<?> download) {
      WorkerRun run = runs.get(download.run());
      return ValueSender.serve(run == null ? null : run.sender, download);
    } else if (request instanceof Messages.Free free) {
      WorkerRun run = runs.get(free.run());
      if (run != null) {
        run.sender.free(free.ids());
      }
      return diskBytes();
    } else if (request instanceof Messages.IsRunning asked) {
      WorkerRun run = runs.get(asked.run());
      return run != null && run.isRunning(asked.attempt());
    } else if (request instanceof Messages.Install install) {
      return programs.install(install);
    } else if (request instanceof Messages.ListOwnJars) {
      return OwnJars.get().digests();
    } else if (request instanceof Messages.Upload upload) {
      upload.chunks().forEach(programs::receive);
    } else if (request instanceof Messages.CancelPass cancel) {
      noteEnded(cancel.pass(), false);
      WorkerPass pass = find(cancel.pass());
      if (pass != null) {
        pass.cancel();
      }
    }
    return new Messages.Nothing();
  }

  private Mailbox mailboxOf(Messages.JobId job) {
    Mailbox mailbox = mailboxes.get(job, unused -> new Mailbox());
    if (endedPasses.find(job.pass()) != null) {
      mailboxes.forget(job);
    }
    return mailbox;
  }

  private @Nullable WorkerPass find(PassId pass) {
    WorkerRun run = runs.get(pass.run());
    return run == null ? null : run.find(pass);
  }

  private Messages.Reply run(Messages.RunJob job) {
    Messages.OpenPass open = job.open();
    if (open != null && !open(job.pass(), open)) {
      return new Messages.NotInstalled();
    }
    WorkerRun run;
    WorkerPass pass;
    synchronized (this) {
      run = runs.get(job.pass().run());
      if (run == null) {
        throw new GooseException("Worker '" + host.name() + "' has closed this run");
      }
      pass = endedPasses.find(job.pass()) == null ? run.open(job.pass(), open) : null;
    }
    run.sender.free(job.free());
    return pass == null
        ? new Messages.Declined(List.of())
        : new JobExecution(run, pass, job).run(job.attached());
  }

  /** Makes this JVM as a pass's tasks expect it, and opens its run, unless it lacks the program. */
  private boolean open(PassId pass, Messages.OpenPass open) {
    long arrival = System.nanoTime();
    DriverEnvironment wanted = open.environment();
    synchronized (opening) {
      if (endedPasses.find(pass) != null) {
        return true;
      }
      WorkerRun run = runs.get(pass.run());
      List<WorkerRun> others = runs.values().stream().filter(other -> other != run).toList();
      WorkerEnvironment.adopt(
          wanted,
          others.stream()
              .filter(other -> !other.passes().isEmpty())
              .map(other -> other.environment)
              .toList(),
          host.name());
      Predicate<WorkerStatics> inUse =
          own -> others.stream().anyMatch(other -> other.statics() == own);
      if (run != null) {
        var changed = wanted.staticsChangedSince(run.environment);
        WorkerEnvironment.refuseStatic(
            run.statics().adopt(changed, inUse.test(run.statics())), host.name());
        run.environment = wanted;
        return true;
      }
      ProgramCache.Installed installed = programs.take(open.program());
      if (installed == null) {
        return false;
      }
      WorkerStatics statics = installed.code().statics;
      String differing = statics.adopt(wanted.statics(), inUse.test(statics));
      if (differing != null) {
        installed = programs.reload(installed); // Earlier runs may have left it so.
        differing = installed.code().statics.adopt(wanted.statics(), false);
      }
      if (differing != null || !admit(pass, open, installed, arrival)) {
        installed.release();
      }
      WorkerEnvironment.refuseStatic(differing, host.name());
      return true;
    }
  }

  /** Opens a run, unless it or its driver has meanwhile ended. */
  private synchronized boolean admit(
      PassId pass, Messages.OpenPass open, ProgramCache.Installed installed, long arrival) {
    Long gone = goneDrivers.find(open.driver());
    if (endedPasses.find(pass) != null || (gone != null && gone - arrival >= 0)) {
      return false;
    }
    Path scratch =
        options.sharesDisk()
            ? Path.of(open.scratch())
            : options.scratch().toAbsolutePath().normalize();
    long budget = Math.min(options.storageBudget(), open.pass().storageBudget());
    var storage =
        new StorageOptions(
            scratch, scratch, budget, open.pass().pruning(), true, open.pass().spillChance());
    runs.put(pass.run(), new WorkerRun(pass.run(), open, host, storage, installed));
    return true;
  }

  private Messages.EndReply end(Messages.EndPass end) {
    WorkerRun run = noteEnded(end.pass(), end.closing());
    List<RunEvent> events = List.of();
    String fault = null;
    if (run != null) {
      run.sender.free(end.free());
      events = run.end(end.pass());
      fault = end.closing() ? run.close() : null;
    }
    return new Messages.EndReply(events, diskBytes(), fault);
  }

  private synchronized @Nullable WorkerRun noteEnded(PassId pass, boolean closing) {
    endedPasses.get(pass, same -> same);
    mailboxes.forgetIf(job -> job.pass().equals(pass));
    return closing ? runs.remove(pass.run()) : runs.get(pass.run());
  }

  private long diskBytes() {
    return runs.values().stream().mapToLong(run -> run.values.scratch().bytes()).sum();
  }

  private synchronized List<WorkerRun> take(Predicate<WorkerRun> which) {
    List<WorkerRun> taken = runs.values().stream().filter(which).toList();
    runs.values().removeAll(taken);
    taken.forEach(run -> mailboxes.forgetIf(job -> job.pass().run().equals(run.id)));
    return taken;
  }

  /** Closes runs whose driver will not, after giving their tasks a moment to stop. */
  private static void abandon(List<WorkerRun> orphans) {
    Waiting.within(
        Timeouts.GRACE,
        orphans.stream()
            .flatMap(run -> run.passes().stream())
            .flatMap(pass -> pass.cancel().stream())
            .toList());
    for (WorkerRun run : orphans) {
      String fault = run.close();
      if (fault != null) {
        Peers.LOG.log(System.Logger.Level.WARNING, fault);
      }
    }
  }
}
