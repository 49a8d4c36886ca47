import dev.goose.Goose;
import dev.goose.annotations.*;
import java.util.*;

@Pipeline
public interface Blocks {
  @Task
  static List<Integer> numbers() {
    return List.of(1, 2, 3, 4, 5, 6);
  }

  @Task(cache = true, expires = "1d", version = "a \"first\"")
  static long[] block(@Each("numbers") int number) {
    long[] block = new long[2_000_000];
    Arrays.fill(block, number);
    return block;
  }

  @Task
  static long sum(Map<Integer, long[]> block) {
    return block.values().stream().flatMapToLong(Arrays::stream).sum();
  }

  static void main(String[] args) {
    try (Goose goose = Goose.builder().withoutHistory().threads(1).build();
        var run = goose.open(BlocksGraph.of())) {
      System.out.println(run.get(BlocksGraph.SUM));
      System.out.println(run.explain());
    }
  }
}
