import dev.goose.annotations.*;
import java.util.*;

@Pipeline
interface Crosses {
  record Inputs(List<String> symbols, List<Integer> spans) {}

  @Task(cross = true) static double score(@Each String symbols, @Each int spans) { return 0; }

  @Task static int unpaired(Map<Integer, Double> score) { return 0; } // [TypeMismatch] add @Each
  @Task static int every(@Each Map<String, Map<Integer, Double>> score) { return 0; } // [TypeMismatch] remove @Each
  @Task static int neither(@Each Map<Long, Double> score) { return 0; } // [TypeMismatch] as they nest in Map<String, Map<Integer, Double>>
  @Task static int obscured(Map<String, Integer> neither) { return 0; }
  @Task static int best(@Each Map<Integer, Double> score) { return 0; }
  @Task static int rest(Map<Integer, Integer> best) { return 0; } // [TypeMismatch] is Map<String, Integer>
  @Reduce(value = "score",
      along = "span") // [UnknownAxis] 'span' is not an axis of 'score', which is mapped over 'symbols' and 'spans'. Did you mean 'spans'?
  static double lost(double a, double b) { return 0; }
  @Task static int afterLost(@Each double lost) { return 0; }
}
