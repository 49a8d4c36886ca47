package dev.goose.internal.remote.driver;

import dev.goose.internal.remote.protocol.JobMessages.Destination;
import dev.goose.internal.schedule.JobGang;
import dev.goose.internal.schedule.JobGang.Member;
import dev.goose.internal.schedule.JobGang.Pending;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Which slot runs each member of a gang, and where its values go. In the gang's order, each member
 * takes the slot on which it could start soonest, so no slot waits for one that is waiting for it.
 */
final class GangLayout {
  /** The members that one slot runs, in turn. */
  record PlannedLane(RemoteWorker worker, List<Member> members) {}

  /** The slots that have been given anything. */
  final List<PlannedLane> lanes = new ArrayList<>();

  private final List<List<Destination>> destinations = new ArrayList<>();
  private final int[] laneOf;
  private final double[] endOf;

  /** The members that read a value from another worker's lane. */
  private final BitSet receivers = new BitSet();

  private final long messageNanos;
  private double nanos;

  /**
   * Lays out a gang.
   *
   * @param slots a worker for each free slot
   * @param messageNanos how long a value takes to reach another worker
   */
  GangLayout(JobGang gang, List<RemoteWorker> slots, long messageNanos) {
    this.messageNanos = messageNanos;
    laneOf = new int[gang.members().size()];
    endOf = new double[laneOf.length];
    double[] freeAt = new double[slots.size()];
    for (Member member : gang.members()) {
      List<Pending> reads = pendingInputsOf(member);
      int best = 0;
      double soonest = Double.POSITIVE_INFINITY;
      // Of the slots that have nothing yet, only the next is tried.
      for (int lane = 0; lane < Math.min(slots.size(), lanes.size() + 1); lane++) {
        double start = Math.max(freeAt[lane], arrivalAt(slots.get(lane), reads));
        if (start < soonest) {
          best = lane;
          soonest = start;
        }
      }
      if (best == lanes.size()) {
        lanes.add(new PlannedLane(slots.get(best), new ArrayList<>()));
      }
      freeAt[best] = soonest + member.nanos;
      place(member, reads, best, freeAt[best]);
    }
  }

  /** Returns the key by which a value goes from one member to another. */
  static long keyOf(Pending value) {
    return (long) value.producer() << Integer.SIZE | value.register();
  }

  /** Returns how long the whole gang should take. */
  double nanos() {
    return nanos;
  }

  List<Destination> destinationsOf(Member member) {
    return destinations.get(member.position);
  }

  boolean readsFromAnotherWorker(Member member) {
    return receivers.get(member.position);
  }

  /** Returns the position among the lanes of the one that has a member. */
  int laneOf(Member member) {
    return laneOf[member.position];
  }

  private void place(Member member, List<Pending> reads, int lane, double end) {
    lanes.get(lane).members().add(member);
    laneOf[member.position] = lane;
    endOf[member.position] = end;
    nanos = Math.max(nanos, end);
    destinations.add(new ArrayList<>(2));
    for (Pending read : reads) {
      if (lanes.get(laneOf[read.producer()]).worker() != lanes.get(lane).worker()) {
        receivers.set(member.position);
      }
      Destination destination = new Destination(read.register(), keyOf(read), lane);
      if (!destinations.get(read.producer()).contains(destination)) {
        destinations.get(read.producer()).add(destination);
      }
    }
  }

  private double arrivalAt(RemoteWorker worker, List<Pending> reads) {
    double latest = 0;
    for (Pending read : reads) {
      boolean near = lanes.get(laneOf[read.producer()]).worker() == worker;
      latest = Math.max(latest, endOf[read.producer()] + (near ? 0 : messageNanos));
    }
    return latest;
  }

  private static List<Pending> pendingInputsOf(Member member) {
    List<Pending> reads = new ArrayList<>();
    member.calls.forEachHeld(
        input -> {
          if (input instanceof Pending pending) {
            reads.add(pending);
          }
        });
    return reads;
  }
}
