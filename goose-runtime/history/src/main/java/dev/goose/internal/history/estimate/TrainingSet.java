package dev.goose.internal.history.estimate;

import dev.goose.cost.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The calls that a fit learns from, oldest first, numbered by run and by {@link CallIdentity}. */
final class TrainingSet {
  private final List<Call> calls = new ArrayList<>();
  private final int[] runs;
  private final int[] identities;
  private final int runCount;
  private final int identityCount;

  TrainingSet(List<Observation> observations) {
    runs = new int[observations.size()];
    identities = new int[observations.size()];
    Map<Long, Integer> runNumbers = new HashMap<>();
    Map<Long, Integer> identityNumbers = new HashMap<>();
    for (Observation observation : observations) {
      runs[calls.size()] = number(runNumbers, observation.run());
      identities[calls.size()] = number(identityNumbers, CallIdentity.of(observation.call()));
      calls.add(observation.call());
    }
    runCount = runNumbers.size();
    identityCount = identityNumbers.size();
  }

  private static int number(Map<Long, Integer> numbers, long value) {
    Integer known = numbers.putIfAbsent(value, numbers.size());
    return known == null ? numbers.size() - 1 : known;
  }

  int size() {
    return calls.size();
  }

  Call get(int index) {
    return calls.get(index);
  }

  int run(int index) {
    return runs[index];
  }

  int runCount() {
    return runCount;
  }

  /** Returns, for each identity, the positions of its calls in order. */
  int[][] byIdentity() {
    int[] counts = new int[identityCount];
    for (int identity : identities) {
      counts[identity]++;
    }
    int[][] groups = new int[identityCount][];
    for (int identity = 0; identity < identityCount; identity++) {
      groups[identity] = new int[counts[identity]];
    }
    for (int index = size() - 1; index >= 0; index--) {
      groups[identities[index]][--counts[identities[index]]] = index;
    }
    return groups;
  }
}
