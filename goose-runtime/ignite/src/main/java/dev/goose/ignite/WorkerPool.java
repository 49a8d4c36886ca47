package dev.goose.ignite;

import dev.goose.GooseException;
import dev.goose.ignite.Members.Member;
import dev.goose.plan.WorkerSpec;
import dev.goose.spi.Departure;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The workers that a {@link Launcher} has started, from then until they end. A place whose worker
 * never joined is given up, since the next would fail in the same way. A {@link Supervisor}'s
 * thread uses it, and other threads may only ask how a worker ended.
 */
final class WorkerPool {
  /** How long a worker that has left the cluster has to end, or to join again. */
  private static final Duration ABSENCE = Duration.ofMinutes(1);

  /** A refusal may be a brief outage, so the next try waits this long for each failure so far. */
  private static final Duration BACK_OFF = Duration.ofSeconds(15);

  /** A worker that is queued, starting or running. */
  final class Entry {
    final WorkerProcess process;
    final Stopwatch spare = newStopwatch();

    /** Is set once it is being drained, and completes when it can be stopped. */
    @Nullable CompletableFuture<?> drain;

    private final Stopwatch absent = newStopwatch();
    private final int place;
    private final String id;
    private final WorkerSpec promised;

    private Entry(int place, String id, WorkerSpec promised) {
      this.place = place;
      this.id = id;
      this.promised = promised;
      process = launcher.start(place, id, promised);
    }

    /** Returns it as the cluster knows it, if it has ever joined. */
    @Nullable Member member() {
      return members.find(id);
    }

    /** As {@link #member}, but one that has yet to join will now never be used. */
    @Nullable Member memberOrDismiss() {
      return members.findOrDismiss(id);
    }

    boolean isPresent() {
      Member member = member();
      return member != null && member.present();
    }

    /** Returns what it has, or until it joins the least that it will have. */
    WorkerSpec spec() {
      Member member = member();
      return member == null
          ? promised
          : Launcher.spec(member.cores(), member.memory(), promised.gpus(), promised.labels());
    }
  }

  private record Failure(int place, String why) {}

  final Launcher launcher;

  private final Members members;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private final Map<String, Departure> endings = new ConcurrentHashMap<>();
  private final LongSupplier nanoClock;
  private final Stopwatch sinceRefusal;
  private int started;

  WorkerPool(Launcher launcher, Members members, LongSupplier nanoClock) {
    this.launcher = launcher;
    this.members = members;
    this.nanoClock = nanoClock;
    sinceRefusal = new Stopwatch(nanoClock);
  }

  Stopwatch newStopwatch() {
    return new Stopwatch(nanoClock);
  }

  List<Entry> entries() {
    return List.copyOf(entries);
  }

  /** Returns why each of the latest workers that never joined did not. */
  List<String> failures() {
    return failures.stream().map(Failure::why).toList();
  }

  /** Lets every place be tried again. */
  void forgetFailures() {
    failures.clear();
    sinceRefusal.runIf(false);
  }

  /** Returns why a worker ended, if it is known to have. Safe on any thread. */
  @Nullable Departure endingOf(String id) {
    return endings.get(id);
  }

  /** Returns whether a worker may yet be started, now or after a pause. */
  boolean hasPlaceToTry() {
    return placeToTry().isPresent();
  }

  /** Tries to start a worker, and returns false if there is no place for one, or it is too soon. */
  boolean start(WorkerSpec size) {
    OptionalInt free = placeToTry();
    if (free.isEmpty()
        || (sinceRefusal.isRunning()
            && !sinceRefusal.hasPassed(BACK_OFF.multipliedBy(failures.size())))) {
      return false;
    }
    sinceRefusal.runIf(false);
    String id = Integer.toString(++started);
    try {
      entries.add(new Entry(free.getAsInt(), id, size));
    } catch (GooseException refused) {
      members.dismiss(id); // It may have been queued all the same, and is then cancelled.
      sinceRefusal.runIf(true);
      fail(free.getAsInt(), String.valueOf(refused.getMessage()));
    }
    return true;
  }

  void stop(Entry entry) {
    remove(entry);
    entry.process.stop();
    forgetFailures(); // They may have met a limit on the user's jobs, which now has room.
  }

  /** Drops the workers that have ended, so that their places are free. */
  void refresh() {
    boolean justLeft = false;
    for (Entry entry : entries) {
      boolean absent = entry.member() != null && !entry.isPresent();
      justLeft |= absent && !entry.absent.isRunning();
      entry.absent.runIf(absent);
    }
    launcher.refresh(justLeft);
    for (Entry entry : entries()) {
      Departure ending = entry.process.ending();
      if (ending != null) {
        remove(entry);
        noteEnd(entry, ending);
      } else if (entry.absent.hasPassed(ABSENCE)) {
        stop(entry);
      }
    }
  }

  private OptionalInt placeToTry() {
    List<Integer> failed = failures.stream().map(Failure::place).toList();
    return IntStream.range(0, launcher.places())
        .filter(place -> entries.stream().noneMatch(entry -> entry.place == place))
        .filter(place -> launcher.mayTry(place, failed))
        .findFirst();
  }

  private void remove(Entry entry) {
    entries.remove(entry);
    members.dismiss(entry.id);
  }

  private void noteEnd(Entry entry, Departure ending) {
    endings.put(entry.id, ending);
    boolean joined = entry.member() != null;
    String output =
        joined && ending.cause() == Departure.Cause.STOPPED ? "" : entry.process.lastOutput();
    String why =
        "%s %s. %s%s"
            .formatted(
                entry.process,
                joined ? "has ended" : "never joined",
                ending.detail(),
                output.isBlank()
                    ? ""
                    : " It printed:\n" + output.strip().indent(2).stripTrailing());
    if (joined) {
      forgetFailures(); // As when one is stopped.
      Node.LOG.log(Level.INFO, why);
    } else {
      fail(entry.place, why);
    }
  }

  private void fail(int place, String why) {
    failures.add(new Failure(place, why));
    Node.LOG.log(Level.WARNING, why);
  }
}
